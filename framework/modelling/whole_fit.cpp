#include "modelling/whole_fit.hpp"

#include "engine/memory_budget.hpp"
#include "engine/planner.hpp"
#include "engine/scoring.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

// All but the rows of a `test` file, and those that a `fold` column of train and test calls test.
std::vector<RowId> rows_to_fit(const Table& table) {
  const std::optional<std::uint32_t> train = table.untested_fold;
  const bool has_test_rows = train && table.folds.levels[*train] != "-1";
  std::vector<RowId> rows;
  for (RowId row = 0; row < table.rows() - table.test_rows; ++row) {
    if (!has_test_rows || table.folds.codes[row] == *train) rows.push_back(row);
  }
  return rows;
}

// The most that any candidate needs, of those that suit the data.
std::size_t memory_of_fit(const Method& method, const Shape& shape) {
  std::size_t most = 0;
  for (const ChainLearner& candidate : method.candidates()) {
    if (infeasibility(*candidate.classifier(), shape).empty())
      most = std::max(most, candidate.classifier()->memory(shape));
  }
  return most;
}

std::size_t training_errors(const Model& model, const Training& training) {
  const std::vector<RowId>& rows = training.set().sample().row_ids();
  Predictions predictions = blank_predictions(training.table(), training.table().labels, rows, false);
  predict_rows(model, training.set(), rows, predictions);
  std::size_t errors = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    errors += predictions.predicted[i] == predictions.truth[i] ? 0 : 1;
  return errors;
}

}  // namespace

WholeFit fit_whole(const Experiment& experiment, const DatasetSpec& dataset, const MethodSpec& spec,
                   const LoadedTable& loaded, const Registry& registry, Trace trace) {
  const Method method(spec, experiment.tuning, registry);
  const std::vector<RowId> rows = rows_to_fit(loaded.table);
  if (method.is_tuned()) check_metric(experiment.tuning.metric, dataset.name, loaded.table.classes.size());
  const Shape shape = shape_of(loaded.table, rows.size());
  if (const std::string problem = infeasibility(method, shape); !problem.empty()) {
    throw InputError(spec.where,
                     fmt::format("method '{}' on dataset '{}': {}", spec.name, dataset.name, problem));
  }

  MemoryBudget(experiment.memory)
      .check(experiment.path.string(), spec.name, dataset.name, memory_of_fit(method, shape), loaded.memory);
  // The seed of the first split, so that this is the model that resubstitution scores.
  const Training training(
      loaded.table, loaded.data,
      TrainingSet(loaded.data, rows, derive_seed(derive_seed(experiment.seed, 0), 0), std::move(trace)));
  const ModelPtr model = method.fit(training);
  return {training.set(), model, training_errors(*model, training)};
}

}  // namespace cleave
