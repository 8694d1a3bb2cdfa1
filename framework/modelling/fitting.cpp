#include "modelling/commands.hpp"

#include "engine/loading.hpp"
#include "engine/result.hpp"
#include "engine/whole_fit.hpp"
#include "modelling/deadline.hpp"
#include "modelling/fit_request.hpp"
#include "modelling/saved_model.hpp"
#include "modelling/trace_table.hpp"
#include "output/files.hpp"
#include "output/text.hpp"

#include <cleave/anatomy.hpp>
#include <cleave/mapped_files.hpp>

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <algorithm>

namespace cleave {
namespace {

constexpr std::size_t most_features_with_moments = 20;

SavedModel describe_fit(const DatasetSpec& dataset, const MethodSpec& method, const Table& table,
                        const WholeFit& fit) {
  const Sample& sample = fit.training.sample();
  const bool is_one_of_several = std::any_of(dataset.grid_point.begin(), dataset.grid_point.end(),
                                             [](const Choice& choice) { return choice.stage == 0; });
  // The sample lacks the text values that no training row has. They get zeros.
  const Affine used = Affine::selection(table.feature_names.size(), fit.training.features());
  SavedModel saved{.method = method.name,
                   .stages = {},
                   .dataset = is_one_of_several ? dataset.name : dataset.family,
                   .features = table.feature_names,
                   .classes = {},
                   .class_rows = arma::conv_to<arma::vec>::from(sample.class_rows()),
                   .encoding = table.encoding,
                   .fill = used.pull_back(sample.mean()),
                   .diagnostics = fit.model->diagnostics(),
                   .moments = std::nullopt,
                   .model = fit.training.lift(fit.model),
                   .spreads = term_spreads(*fit.model, sample)};
  for (const Component& stage : method.candidates.front().chain) saved.stages.push_back(stage.plugin->name);
  for (const ClassId k : fit.training.classes()) saved.classes.push_back(table.classes[k]);
  if (used.inputs() <= most_features_with_moments) {
    const arma::mat between = used.pull_back(sample.between_factor());
    saved.moments = {used.pull_back(sample.class_means()),
                     used.pull_back(used.pull_back(sample.within_scatter()).t()), between * between.t()};
  }
  return saved;
}

void print_fit_notes(const SavedModel& saved, std::ostream& notes) {
  for (const Diagnostic& diagnostic : saved.diagnostics) {
    if (diagnostic.key != attention_key && !diagnostic.key.starts_with(tuned_prefix)) continue;
    notes << visible(diagnostic.key + ": " +
                     std::visit([](const auto& held) { return fmt::format("{}", held); }, diagnostic.value))
          << '\n';
  }
}

}  // namespace

void fit_and_save(const Experiment& experiment, const Registry& registry, const FitRequest& request,
                  std::ostream& notes) {
  const DatasetSpec& entry = requested_dataset(experiment, request);
  const MethodSpec& method = requested_method(experiment, request);
  check_fit_outputs(experiment, request);
  const LoadedDatasets pieces = load_datasets({&entry, 1}, experiment, registry, true);
  const LoadedDataset& piece = requested_piece(pieces, experiment, request);
  const DatasetSpec& dataset = piece.spec();
  const LoadedTable& loaded = piece.loaded();
  for (const std::string& note : loaded.table.notes) notes << visible(dataset.family + ": " + note) << '\n';

  // With one thread, the steps of several functions come in a fixed order.
  std::optional<tbb::global_control> one_thread;
  TraceTable steps(loaded.table);
  Trace trace;
  if (!request.trace.empty()) {
    one_thread.emplace(tbb::global_control::max_allowed_parallelism, 1);
    trace = [&steps](const TraceStep& step) { steps.add(step); };
  }
  const std::string failure = fmt::format("method '{}' failed on dataset '{}': ", method.name, dataset.name);
  try {
    const WholeFit fit = [&] {
      const Deadline deadline(experiment.timeout, failure + "it took longer than the config's timeout");
      return fit_whole(experiment, piece, method, registry, trace);
    }();
    const SavedModel saved = describe_fit(dataset, method, loaded.table, fit);
    const std::string json = saved.to_json();
    require_unchanged_files();
    write_file(request.output, json);
    print_fit_notes(saved, notes);
    const std::size_t rows = fit.training.sample().size();
    notes << fmt::format("saved {}, fitted on {}{}; it gets {} of them wrong\n", request.output.string(),
                         rows < loaded.table.rows() ? fmt::format("{} of the ", rows) : "",
                         counted(loaded.table.rows(), "row"), fit.errors);
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& problem) {
    require_unchanged_files();  // which may be the cause
    throw FitFailed(failure + problem.what());
  }
  if (request.trace.empty()) return;
  write_file(request.trace, steps.csv());
  notes << fmt::format("saved {}, with {}{}\n", request.trace.string(), counted(steps.steps(), "step"),
                       steps.steps() == 0 ? ": this fit made no iterative step" : "");
}

}  // namespace cleave
