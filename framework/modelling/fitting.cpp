#include "modelling/commands.hpp"

#include "engine/planner.hpp"
#include "engine/scoring.hpp"
#include "modelling/saved_model.hpp"
#include "output/files.hpp"
#include "output/text.hpp"

#include <cleave/memory.hpp>
#include <cleave/random.hpp>

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <fstream>

namespace cleave {
namespace {

constexpr std::size_t most_features_with_moments = 20;
constexpr std::size_t most_trace_bytes = 1U << 30U;
constexpr std::string_view trace_header = "step,function,iteration,row,criterion,w0";

// A dataset's grid on its validation makes no difference to a fit, so its family name will do.
bool is_named(const DatasetSpec& spec, const std::string& name) {
  const auto of_validation = [](const Choice& choice) { return choice.stage == 1; };
  return spec.name == name ||
         (spec.family == name && std::all_of(spec.grid_point.begin(), spec.grid_point.end(), of_validation));
}
bool is_named(const MethodSpec& spec, const std::string& name) { return spec.name == name; }

template <class Spec>
const Spec& named_spec(const std::vector<Spec>& specs, const std::string& name, const char* kind,
                       const Experiment& experiment) {
  if (name.empty() && specs.size() == 1) return specs.front();
  std::vector<std::string> names;
  for (const Spec& spec : specs) {
    if (is_named(spec, name)) return spec;
    names.push_back(spec.name);
  }
  const std::string hint = name.empty() ? "" : suggestion(name, names);
  throw InputError(
      {experiment.path.string()},
      name.empty() ? fmt::format("has several {}s", kind) : fmt::format("has no {} '{}'", kind, name),
      fmt::format("{}{}--{} takes {}", hint, hint.empty() ? "" : " ", kind, listed(names, 20)));
}

// Whether a file holds something that does not begin as `start`.
bool holds_other_content(const std::filesystem::path& path, std::string_view start) {
  if (!std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) return false;
  std::string found(start.size(), ' ');
  std::ifstream(path, std::ios::binary).read(found.data(), static_cast<std::streamsize>(found.size()));
  return found != start;
}

// A slip of the keyboard must not replace data or results.
void check_fit_outputs(const Experiment& experiment, const FitRequest& request) {
  check_output_file(request.output, {experiment.path});
  if (request.output.extension() != ".json" &&
      holds_other_content(request.output, "{\n \"format\": \"cleave-model\"")) {
    throw InputError({request.output.string()}, "exists, and is not a model", "choose another name");
  }
  if (request.trace.empty()) return;
  check_output_file(request.trace, {request.output});
  if (holds_other_content(request.trace, trace_header))
    throw InputError({request.trace.string()}, "exists, and is not a trace", "choose another name");
}

// Why no candidate suits the data or the memory, or "" if one does.
std::string obstacle(const Method& method, const Shape& shape, std::optional<std::size_t> budget) {
  const std::size_t limit = std::min(budget.value_or(SIZE_MAX), memory_limit());
  for (const ChainLearner& candidate : method.candidates()) {
    if (!infeasibility(*candidate.classifier(), shape).empty()) continue;
    const std::size_t need = candidate.classifier()->memory(shape);
    if (need > limit)
      return fmt::format("it needs {} MiB of memory, and may use {} MiB", need >> 20U, limit >> 20U);
  }
  return infeasibility(method, shape);
}

// The steps of an iterative fit as CSV.
class TraceTable {
 public:
  explicit TraceTable(const Table& table) : table_(table) {}

  void add(const TraceStep& step) {
    if (lines_.size() > most_trace_bytes)
      throw InputError("the trace is past its limit of 1 GiB; trace a smaller problem");
    width_ = std::max(width_, step.weights.size());
    lines_ += fmt::format("{},", ++steps_);
    append_csv_field(lines_, step.function);
    lines_ += fmt::format(
        ",{},{},{},{},{}\n", step.iteration, step.row ? std::to_string(table_.row_number(*step.row)) : "",
        step.criterion ? fmt::format("{}", *step.criterion) : "", step.bias, fmt::join(step.weights, ","));
  }

  std::size_t steps() const { return steps_; }

  std::string csv() const {
    std::string header(trace_header);
    for (std::size_t j = 1; j <= width_; ++j) header += fmt::format(",w{}", j);
    return header + "\n" + lines_;
  }

 private:
  const Table& table_;
  std::string lines_;
  std::size_t steps_ = 0;
  std::size_t width_ = 0;
};

SavedModel describe_fit(const DatasetSpec& dataset, const MethodSpec& method, const Training& training,
                        ModelPtr model) {
  const Table& table = training.table();
  const Sample& sample = training.set().sample();
  SavedModel saved{method.name,
                   {},
                   dataset.family,
                   table.feature_names,
                   {},
                   sample.class_counts(),
                   table.encoding,
                   sample.mean(),
                   model->diagnostics(),
                   std::nullopt,
                   std::move(model)};
  for (const Component& stage : method.candidates.front().chain) saved.stages.push_back(stage.plugin->name);
  for (const ClassId k : training.set().classes()) saved.classes.push_back(table.classes[k]);
  if (sample.features() <= most_features_with_moments) {
    const arma::mat between = sample.between_factor();
    saved.moments = {sample.class_means(), sample.within_scatter(), between * between.t()};
  }
  return saved;
}

// Also proves that every training row gets a finite score.
std::size_t training_errors(const Model& model, const Training& training) {
  const std::vector<RowId>& rows = training.set().sample().row_ids();
  Predictions predictions = blank_predictions(training.table(), training.table().labels, rows, false);
  predict_rows(model, training.set(), rows, predictions);
  std::size_t errors = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    errors += predictions.predicted[i] == predictions.truth[i] ? 0 : 1;
  return errors;
}

void print_fit_notes(const SavedModel& saved, std::ostream& notes) {
  for (const Diagnostic& diagnostic : saved.diagnostics) {
    if (diagnostic.key != attention_key && !diagnostic.key.starts_with("tuned.")) continue;
    notes << visible(diagnostic.key + ": " +
                     std::visit([](const auto& held) { return fmt::format("{}", held); }, diagnostic.value))
          << '\n';
  }
}

}  // namespace

void fit_and_save(const Experiment& experiment, const Registry& registry, const FitRequest& request,
                  std::ostream& notes) {
  const DatasetSpec& dataset = named_spec(experiment.datasets, request.dataset, "dataset", experiment);
  const MethodSpec& spec = named_spec(experiment.methods, request.method, "method", experiment);
  check_fit_outputs(experiment, request);

  const Method method(spec, experiment.tuning, registry);
  const LoadedTable loaded(dataset.source, true);
  for (const std::string& note : loaded.table.notes) notes << visible(dataset.family + ": " + note) << '\n';
  const std::vector<RowId> rows = validated_rows(loaded.table, {});
  if (method.is_tuned()) check_metric(experiment.tuning.metric, dataset.name, loaded.table.classes.size());
  if (const std::string problem = obstacle(method, shape_of(loaded.table, rows.size()), experiment.memory);
      !problem.empty()) {
    throw InputError(spec.where,
                     fmt::format("method '{}' on dataset '{}': {}", spec.name, dataset.name, problem));
  }

  // With one thread, the steps of several functions come in a fixed order.
  std::optional<tbb::global_control> one_thread;
  TraceTable steps(loaded.table);
  Trace trace;
  if (!request.trace.empty()) {
    one_thread.emplace(tbb::global_control::max_allowed_parallelism, 1);
    trace = [&steps](const TraceStep& step) { steps.add(step); };
  }
  // The seed of the first split, so that this is the model that resubstitution scores.
  const Training training(
      loaded.table, loaded.data,
      TrainingSet(loaded.data, rows, derive_seed(derive_seed(experiment.seed, 0), 0), trace));
  try {
    const SavedModel saved = describe_fit(dataset, spec, training, method.fit(training));
    const std::size_t errors = training_errors(*saved.model, training);
    write_file(request.output, saved.to_json());
    print_fit_notes(saved, notes);
    notes << fmt::format("saved {}, fitted on {}; it gets {} of them wrong\n", request.output.string(),
                         counted(rows.size(), "row"), errors);
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& problem) {
    throw FitFailed(
        fmt::format("method '{}' failed on dataset '{}': {}", spec.name, dataset.name, problem.what()));
  }
  if (request.trace.empty()) return;
  write_file(request.trace, steps.csv());
  notes << fmt::format("saved {}, with {}{}\n", request.trace.string(), counted(steps.steps(), "step"),
                       steps.steps() == 0 ? ": this fit made no iterative step" : "");
}

}  // namespace cleave
