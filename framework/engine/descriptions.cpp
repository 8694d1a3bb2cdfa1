#include "engine/descriptions.hpp"

#include "engine/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

Value tuned_values(const MethodSpec& spec, std::size_t index) {
  if (spec.candidates.front().tuned[index].position) return "auto";
  Value::List values;
  for (const Candidate& candidate : spec.candidates) {
    const Value& value = candidate.tuned[index].value;
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
  }
  return values;
}

// A chosen entry of a map of settings becomes a parameter of its own.
void mark_choice(const Choice& choice, Value value, PlannedParameter::Role role,
                 std::vector<PlannedParameter>& parameters) {
  const auto chosen =
      std::find_if(parameters.begin(), parameters.end(), [&](const PlannedParameter& parameter) {
        return parameter.stage == choice.stage + 1 && parameter.name == choice.parameter;
      });
  PlannedParameter marked{chosen->stage, chosen->plugin, choice.setting.value_or(chosen->name),
                          std::move(value), role};
  if (!choice.setting) {
    *chosen = std::move(marked);
    return;
  }
  Value::Map others = chosen->value.map();
  std::erase_if(others, [&](const auto& entry) { return entry.first == choice.setting; });
  chosen->value = std::move(others);
  parameters.insert(std::next(chosen), std::move(marked));
}

std::vector<std::string> cautions_for(const LoadedDataset& loaded) {
  const Table& table = loaded.table();
  const SplitTraits& traits = loaded.scheme().traits();
  std::vector<std::string> cautions;
  if (traits.given && table.copied_test_rows > 0) {
    cautions.push_back(
        fmt::format("{} of the test rows are copies of their training rows, which flatters methods "
                    "that remember rows",
                    table.copied_test_rows));
  }
  if (traits.given || traits.ordered || traits.evidence == Evidence::none) return cautions;
  if (!table.times.empty()) {
    cautions.emplace_back(
        "the rows have a time, and these splits train on the future of the rows that they test; "
        "without a `validation`, cleave would train only on the past");
  } else if (table.in_series) {
    cautions.emplace_back(
        "the rows run in series, and these splits train on each test row's neighbours, so even "
        "noise can score far above chance; without a `validation`, cleave would keep them apart");
  }
  return cautions;
}

}  // namespace

PlannedMethod describe_method(const MethodSpec& spec) {
  PlannedMethod method{spec.name, spec.family, {}, {}};
  const Candidate& first = spec.candidates.front();
  for (const Component& component : first.chain) {
    method.stages.push_back(component.plugin->name);
    for (const auto& [name, value] : component.values)
      method.parameters.push_back({method.stages.size(), component.plugin->name, name, value});
  }
  for (const Choice& choice : spec.grid_point)
    mark_choice(choice, choice.value, PlannedParameter::Role::grid, method.parameters);
  for (std::size_t i = 0; i < first.tuned.size(); ++i)
    mark_choice(first.tuned[i], tuned_values(spec, i), PlannedParameter::Role::tuned, method.parameters);
  return method;
}

PlannedDataset describe_dataset(const LoadedDataset& loaded, const Experiment& experiment) {
  const DatasetSpec& spec = loaded.spec();
  const Table& table = loaded.table();
  const Scheme& scheme = loaded.scheme();
  PlannedDataset dataset;
  dataset.name = spec.name;
  dataset.family = spec.family;
  dataset.scheme = scheme.component().plugin->name;
  for (const Choice& choice : spec.grid_point) {
    dataset.grid_point.push_back({0, choice.stage == 0 ? spec.source.plugin->name : dataset.scheme,
                                  choice.parameter, choice.value, PlannedParameter::Role::grid});
  }
  dataset.source = source_name(spec.source);
  dataset.data = data_hash(table);
  dataset.splits = splits_hash(scheme, experiment.seed);
  dataset.origin = loaded.loaded().origin;
  dataset.rows = loaded.rows().size();
  dataset.features = table.values.columns();
  if (experiment.keep_weights) dataset.feature_names = table.feature_names;
  dataset.classes = table.classes;
  dataset.class_rows.resize(table.classes.size());
  for (const RowId row : loaded.rows()) ++dataset.class_rows[table.labels[row]];
  dataset.groups = table.groups.levels;
  dataset.costs = table.costs;
  dataset.weighted = !table.weights.empty();
  dataset.notes = table.notes;
  if (dataset.rows < table.rows())
    dataset.notes.emplace_back("the test file is not used; `validation: predefined` would test on it");
  if (table.in_series && !spec.validation && scheme.traits().ordered)
    dataset.notes.emplace_back("neighbouring rows resemble each other, so the folds are not shuffled");
  dataset.cautions = cautions_for(loaded);
  dataset.evidence = scheme.traits().evidence;
  dataset.ordered = scheme.traits().ordered;
  dataset.repeats = static_cast<std::uint32_t>(scheme.traits().repeats);
  dataset.validation = dataset.scheme;
  if (experiment.permutations > 0) dataset.no_permutations = loaded.shuffler().obstacle();
  return dataset;
}

void describe_splits(PlannedDataset& dataset, const LoadedDataset& loaded, const Repeat& repeat) {
  dataset.folds = static_cast<std::uint32_t>(repeat.size());
  dataset.validation = loaded.scheme().in_words(loaded.population(), repeat.size());
  // Where single rows are the evidence, it matters that they are ordered, whatever the scheme.
  if (dataset.evidence == Evidence::rows || dataset.folds * dataset.repeats == 1)
    dataset.ordered = loaded.has_ordered_rows();
  for (std::size_t fold = 0; fold < repeat.size(); ++fold) {
    dataset.train_rows += static_cast<double>(repeat.training_size(fold));
    dataset.test_rows += static_cast<double>(repeat.test_rows(fold).size());
  }
  dataset.train_rows /= dataset.folds;
  dataset.test_rows /= dataset.folds;
}

}  // namespace cleave
