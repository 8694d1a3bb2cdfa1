#include "engine/descriptions.hpp"

#include "config/declarations.hpp"
#include "engine/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

bool chooses(const std::vector<Choice>& choices, std::size_t stage, const std::string& parameter) {
  return std::any_of(choices.begin(), choices.end(), [&](const Choice& choice) {
    return choice.stage == stage && choice.parameter == parameter;
  });
}

Value tuned_values(const MethodSpec& spec, std::size_t stage, std::size_t index) {
  Value::List values;
  for (const Candidate& candidate : spec.candidates) {
    const Value& value = candidate.chain[stage].values[index].second;
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
  }
  return values;
}

std::string validation_in_words(const Validation& validation, const Table& table, std::size_t folds) {
  const bool is_grouped = !table.groups.empty();
  const std::string ending = (is_grouped ? " by group" : "") +
                             (validation.repeats > 1 ? fmt::format(", {} repeats", validation.repeats) : "");
  switch (validation.scheme) {
    case Validation::Scheme::kfold:
      return fmt::format("{}-fold cross-validation{}", validation.folds, ending);
    case Validation::Scheme::holdout:
      if (validation.train_per_class)
        return fmt::format("holdout with {} training rows per class{}", *validation.train_per_class, ending);
      return fmt::format("holdout of {:g}%{}", 100 * validation.test_fraction, ending);
    case Validation::Scheme::leave_one_out:
      return is_grouped ? "leave-one-group-out" : "leave-one-out";
    case Validation::Scheme::predefined:
      return table.test_rows > 0 ? "a separate test file" : fmt::format("{} predefined folds", folds);
    case Validation::Scheme::resubstitution:
      break;
  }
  return "resubstitution";
}

std::string source_name(const Component& source) {
  for (std::size_t i = 0; i < source.values.size(); ++i) {
    const Value& value = source.values[i].second;
    if (source.plugin->parameters[i].type == Parameter::Type::path && value.is_text()) return value.text();
  }
  return source.plugin->name;
}

}  // namespace

PlannedMethod describe_method(const MethodSpec& spec) {
  PlannedMethod method{spec.name, spec.family, {}, {}};
  const Candidate& first = spec.candidates.front();
  for (std::size_t stage = 0; stage < first.chain.size(); ++stage) {
    const Component& component = first.chain[stage];
    method.stages.push_back(component.plugin->name);
    for (std::size_t i = 0; i < component.values.size(); ++i) {
      PlannedParameter parameter{stage + 1, component.plugin->name, component.values[i].first,
                                 component.values[i].second};
      if (chooses(spec.grid_point, stage, parameter.name)) parameter.role = PlannedParameter::Role::grid;
      if (chooses(first.tuned, stage, parameter.name)) {
        parameter.role = PlannedParameter::Role::tuned;
        parameter.value = tuned_values(spec, stage, i);
      }
      method.parameters.push_back(std::move(parameter));
    }
  }
  return method;
}

PlannedDataset describe_dataset(const DatasetSpec& spec, const LoadedDataset& loaded, std::uint64_t seed) {
  const Table& table = loaded.table();
  PlannedDataset dataset;
  dataset.name = spec.name;
  dataset.family = spec.family;
  for (const Choice& choice : spec.grid_point) {
    const std::string owner =
        choice.stage == 0
            ? spec.source.plugin->name
            : config::validation_schemes()[static_cast<std::size_t>(spec.validation.scheme)].name;
    dataset.grid_point.push_back({0, owner, choice.parameter, choice.value, PlannedParameter::Role::grid});
  }
  dataset.source = source_name(spec.source);
  dataset.data = data_hash(table);
  dataset.splits = splits_hash(spec.validation, seed);
  dataset.rows = loaded.population().rows.size();
  dataset.features = table.values.columns();
  dataset.classes = table.classes;
  dataset.class_rows = loaded.population().class_sizes();
  dataset.groups = table.groups.levels;
  dataset.notes = table.notes;
  if (dataset.rows < table.rows())
    dataset.notes.emplace_back("the test file is not used; `validation: predefined` would test on it");
  dataset.scheme = config::validation_schemes()[static_cast<std::size_t>(spec.validation.scheme)].name;
  if (spec.validation.scheme == Validation::Scheme::leave_one_out) dataset.evidence = Evidence::rows;
  if (spec.validation.scheme == Validation::Scheme::resubstitution) dataset.evidence = Evidence::none;
  dataset.origin = table.values.scan().hash;
  dataset.repeats = static_cast<std::uint32_t>(spec.validation.repeats);
  dataset.validation = validation_in_words(spec.validation, table, 0);
  return dataset;
}

void describe_splits(PlannedDataset& dataset, const Repeat& repeat, const Validation& validation) {
  dataset.folds = static_cast<std::uint32_t>(repeat.folds());
  dataset.validation = validation_in_words(validation, repeat.table(), repeat.folds());
  for (std::size_t fold = 0; fold < repeat.folds(); ++fold) {
    dataset.train_rows += static_cast<double>(repeat.training_size(fold));
    dataset.test_rows += static_cast<double>(repeat.test_rows(fold).size());
  }
  dataset.train_rows /= dataset.folds;
  dataset.test_rows /= dataset.folds;
}

}  // namespace cleave
