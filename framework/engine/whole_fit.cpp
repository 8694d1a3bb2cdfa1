#include "engine/whole_fit.hpp"

#include "engine/feasibility.hpp"
#include "engine/memory_budget.hpp"
#include "engine/scoring.hpp"

namespace cleave {
namespace {

// All but the rows of a `test` file, and those that a `fold` column makes the one test set.
std::vector<RowId> rows_to_fit(const Table& table) {
  const bool has_test_set = table.untested_fold && table.folds.levels.size() == 2;
  std::vector<RowId> rows;
  for (RowId row = 0; row < table.rows() - table.test_rows; ++row) {
    if (!has_test_set || table.folds.codes[row] == table.untested_fold) rows.push_back(row);
  }
  return rows;
}

std::size_t training_errors(const Model& model, const Training& training) {
  const std::vector<RowId>& rows = training.set().sample().row_ids();
  Predictions predictions = blank_predictions(training.table(), training.data(), rows, false);
  predict_rows(model, training.set(), rows, predictions);
  std::size_t errors = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    errors += predictions.predicted[i] == predictions.truth[i] ? 0 : 1;
  return errors;
}

}  // namespace

WholeFit fit_whole(const Experiment& experiment, const LoadedDataset& dataset, const MethodSpec& spec,
                   const Registry& registry, Trace trace) {
  const Method method(spec, registry);
  const std::vector<RowId> rows = rows_to_fit(dataset.table());
  // The seed of the first split, so that this is the model that resubstitution scores.
  const TrainingSet set(dataset.data(), rows, derive_seed(repeat_seed(experiment.seed, 0), 0),
                        std::move(trace));
  const auto make_training = [&] { return Training(dataset.table(), dataset.data(), set); };

  const Prospect prospect = Feasibility(dataset, {rows.size(), rows.size()}, make_training).of(method);
  if (!prospect.obstacle.empty()) refuse_method(spec, dataset, prospect.obstacle);
  MemoryBudget(experiment.memory)
      .check(experiment.path, spec.name, dataset.spec().name, prospect.memory.own, dataset.loaded().memory);

  const Training training = make_training();
  const ModelPtr model = MethodLearner(method, dataset.inner(), true).fit(training, {}).model;
  return {set, model, training_errors(*model, training)};
}

}  // namespace cleave
