#include "store/plan_checks.hpp"

#include <algorithm>
#include <map>
#include <string>

namespace cleave::store {
namespace {

std::size_t grid_dimensions(const PlannedDataset& dataset) { return dataset.grid_point.size(); }

std::size_t grid_dimensions(const PlannedMethod& method) {
  return static_cast<std::size_t>(std::count_if(
      method.parameters.begin(), method.parameters.end(),
      [](const PlannedParameter& parameter) { return parameter.role == PlannedParameter::Role::grid; }));
}

template <class Item>
bool are_whole_grids(const std::vector<Item>& items) {
  std::map<std::string, std::size_t> dimensions;
  return !items.empty() && std::all_of(items.begin(), items.end(), [&dimensions](const Item& item) {
    return dimensions.try_emplace(item.family, grid_dimensions(item)).first->second == grid_dimensions(item);
  });
}

// Each repeat's folds in order, then the permutations. A dataset that cannot be split has no batches.
bool are_whole_batches(const PlannedDataset& data, std::size_t permutations) {
  if (data.batches.empty()) {
    return std::none_of(data.series.begin(), data.series.end(),
                        [](const Series& series) { return series.skipped.empty(); });
  }
  std::size_t folds = 0;
  for (const Batch& batch : data.batches) {
    const bool of_folds = batch.kind == Batch::Kind::folds;
    const std::size_t end = std::size_t{batch.first} + batch.count - 1;
    if (batch.first == 0 || batch.count == 0 || end > (of_folds ? data.folds : permutations)) return false;
    if (!of_folds) continue;
    if (std::size_t{batch.repeat - 1} * data.folds + batch.first - 1 != folds) return false;
    folds += batch.count;
  }
  return folds > 0 && folds == std::size_t{data.repeats} * data.folds;
}

bool is_whole_dataset(const PlannedDataset& data, const Plan& plan) {
  const std::size_t classes = data.classes.size();
  return classes >= 2 && data.class_rows.size() == classes &&
         (data.costs.empty() || data.costs.size() == classes * classes) &&
         data.series.size() == plan.methods.size() && are_whole_batches(data, plan.permutations);
}

}  // namespace

bool is_consistent(const Plan& plan) {
  return !plan.metrics.empty() && are_whole_grids(plan.methods) && are_whole_grids(plan.datasets) &&
         std::none_of(plan.methods.begin(), plan.methods.end(),
                      [](const PlannedMethod& method) { return method.stages.empty(); }) &&
         std::all_of(plan.datasets.begin(), plan.datasets.end(),
                     [&plan](const PlannedDataset& data) { return is_whole_dataset(data, plan); });
}

}  // namespace cleave::store
