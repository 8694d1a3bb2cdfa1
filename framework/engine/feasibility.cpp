#include "engine/feasibility.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {

void refuse_method(const MethodSpec& method, const LoadedDataset& dataset, std::string_view reason) {
  throw InputError(method.where,
                   fmt::format("method '{}' on dataset '{}': {}", method.name, dataset.spec().name, reason));
}

void check_metric(const Component& metric, const LoadedDataset& dataset) {
  const Table& table = dataset.table();
  const std::string& name = metric.plugin->name;
  if (table.classes.size() > 2 && planned_metric(metric).traits.two_classes_only) {
    throw InputError(metric.where,
                     fmt::format("{} is for two classes, but dataset '{}' has {}", name, dataset.spec().name,
                                 table.classes.size()),
                     "use a class-averaged metric, such as macro_recall");
  }
  if (!table.weights.empty() && !metric.plugin->capabilities.weights) {
    throw InputError(metric.where,
                     fmt::format("the rows of dataset '{}' have weights, which {} does not take",
                                 dataset.spec().name, name),
                     "a metric that counts Outcomes::weight(row) declares so with {.weights = true}");
  }
}

const Feasibility::Inner& Feasibility::inner() {
  if (inner_) return *inner_;
  try {
    const std::shared_ptr<const Folds> folds = smallest_().inner_folds(0);
    return inner_.emplace(
        Inner{{folds->smallest_training_size(), sizes_.largest, folds->parts().size()}, folds->size()});
  } catch (const Infeasible& problem) {
    if (!dataset_.spec().grid_point.empty()) throw;
    throw InputError(dataset_.inner().scheme().component().where,
                     fmt::format("tuning on dataset '{}': {}", dataset_.spec().name, problem.what()),
                     "change the `validation` under `tuning`");
  }
}

void Feasibility::check_tuning_metric(const Method& method, const Component& metric,
                                      bool probabilities) const {
  check_metric(metric, dataset_);
  const MetricTraits traits = planned_metric(metric).traits;
  if (traits.needs_probabilities && !probabilities) {
    throw InputError(
        metric.where,
        fmt::format("method '{}' gives no probabilities on dataset '{}', so it cannot be tuned for {}",
                    method.spec().name, dataset_.spec().name, metric.plugin->name),
        "put calibrate before it, or leave out the `metric` under `tuning`");
  }
  if (traits.ranks_rows && dataset_.inner().tests_single_rows()) {
    throw InputError(metric.where,
                     fmt::format("{} ranks the rows of a fold, and the inner folds have one row each",
                                 metric.plugin->name),
                     "change the `validation` or the `metric` under `tuning`");
  }
}

// Inner folds, and the moments that they share, belong to one fit.
Footprint Feasibility::footprint(const Method& method, const BuiltChain& chain) {
  Footprint outer = footprint_of(chain, dataset_.table(), sizes_, listed_features_);
  if (!method.validates()) return outer;
  outer.own += footprint_of(chain, dataset_.table(), inner().sizes, listed_features_).kept;
  outer.width *= inner().folds * method.candidates().size();
  return outer;
}

Prospect Feasibility::assess(const Method& method) {
  if (method.validates()) inner();
  const TrainingSizes& fitted = method.is_tuned() ? inner().sizes : sizes_;
  Prospect prospect{.fits = 1};
  std::exception_ptr obstacle;
  std::optional<bool> probabilities;
  for (const BuiltCandidate& candidate : method.candidates()) {
    try {
      const bool gives = candidate.chain.check(shape_of(dataset_.table(), fitted.smallest)).probabilities;
      prospect.memory.cover(footprint(method, candidate.chain));
      probabilities = gives && probabilities.value_or(true);
    } catch (const Infeasible&) {
      obstacle = std::current_exception();
    }
  }
  if (!probabilities) std::rethrow_exception(obstacle);
  if (!method.is_tuned()) return prospect;
  const Component& metric = dataset_.inner().metrics(*probabilities).front();
  check_tuning_metric(method, metric, *probabilities);
  prospect.tuned_for = metric.plugin->name;
  // Each candidate keeps its predictions, and along a path its model.
  const Table& table = dataset_.table();
  const std::size_t classes = table.classes.size();
  const std::size_t predictions =
      prediction_bytes(sizes_.largest, planned_metric(metric).traits.needs_scores ? classes : 0);
  const std::size_t weights = (classes == 2 ? 1 : classes) * table.values.columns() * sizeof(double);
  prospect.memory.own +=
      method.candidates().size() * ((dataset_.inner().repeats() + 1) * predictions + weights);
  prospect.fits += inner().folds * dataset_.inner().repeats() * method.candidates().size();
  return prospect;
}

Prospect Feasibility::of(const Method& method) {
  try {
    return assess(method);
  } catch (const Infeasible& problem) {
    if (method.spec().grid_point.empty() && dataset_.spec().grid_point.empty())
      refuse_method(method.spec(), dataset_, problem.what());
    return {.obstacle = problem.what()};
  }
}

}  // namespace cleave
