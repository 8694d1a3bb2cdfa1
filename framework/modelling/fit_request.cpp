#include "modelling/fit_request.hpp"

#include "modelling/saved_model.hpp"
#include "modelling/trace_table.hpp"
#include "output/files.hpp"
#include "output/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace cleave {
namespace {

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

// Whether a file holds something that does not begin as `start`, white space aside.
bool holds_other_content(const std::filesystem::path& path, std::string_view start) {
  if (!std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) return false;
  std::ifstream file(path, std::ios::binary);
  return std::any_of(start.begin(), start.end(), [&file](char expected) {
    char found = 0;
    return !(file >> found) || found != expected;
  });
}

}  // namespace

const DatasetSpec& requested_dataset(const Experiment& experiment, const FitRequest& request) {
  for (const DatasetSpec& spec : experiment.datasets) {
    // A value of `per` is the last thing in a name's brackets.
    const std::string start =
        spec.grid_point.empty() ? spec.name + '[' : spec.name.substr(0, spec.name.size() - 1) + ',';
    const Value values = spec.source.values;
    const Value* per = values.find("per");
    if (per != nullptr && !per->is_null() && request.dataset.starts_with(start)) return spec;
  }
  return named_spec(experiment.datasets, request.dataset, "dataset", experiment);
}

const LoadedDataset& requested_piece(const LoadedDatasets& pieces, const Experiment& experiment,
                                     const FitRequest& request) {
  std::vector<DatasetSpec> specs;
  for (const auto& piece : pieces) specs.push_back(piece->spec());
  // The name that they all share chooses none of them.
  const std::string name = request.dataset == specs.front().family ? "" : request.dataset;
  return *pieces[static_cast<std::size_t>(&named_spec(specs, name, "dataset", experiment) - specs.data())];
}

const MethodSpec& requested_method(const Experiment& experiment, const FitRequest& request) {
  const MethodSpec& method = named_spec(experiment.methods, request.method, "method", experiment);
  for (const Component& stage : method.candidates.front().chain) {
    if (stage.plugin->capabilities.savable) continue;
    throw InputError(
        method.where,
        fmt::format("method '{}' cannot be saved: a model file holds only numbers and names, and "
                    "the models of {} are more than that",
                    method.name, stage.plugin->name),
        "`cleave run` can compare it with other methods; fit one of those");
  }
  return method;
}

void check_fit_outputs(const Experiment& experiment, const FitRequest& request) {
  check_output_file(request.output, {experiment.path});
  if (holds_other_content(request.output, fmt::format(R"({{"format":"{}")", SavedModel::format)))
    throw InputError({request.output.string()}, "exists, and is not a model", "choose another name");
  if (request.trace.empty()) return;
  check_output_file(request.trace, {request.output});
  if (holds_other_content(request.trace, TraceTable::header))
    throw InputError({request.trace.string()}, "exists, and is not a trace", "choose another name");
}

}  // namespace cleave
