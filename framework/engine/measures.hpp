#pragma once

#include "engine/plan.hpp"
#include "engine/result.hpp"
#include "registry/registry.hpp"

#include <cleave/metric.hpp>

#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

namespace cleave {

// The one value that stands for a metric over several folds.
inline double mean_else_pooled(double mean, double pooled) { return std::isnan(mean) ? pooled : mean; }

// A list of metrics, ready to measure with. An undefined value is NaN.
class Measures {
 public:
  // Throws InputError if the registry lacks one of them.
  Measures(const std::vector<PlannedMetric>& metrics, const Registry& registry);

  std::size_t size() const { return metrics_.size(); }
  bool need_scores() const;

  // Each metric on each fold, laid out as Result::values.
  std::vector<double> per_fold(const Predictions& predictions, std::size_t classes,
                               std::span<const double> costs) const;
  // Each metric on all the test rows of one repeat.
  std::vector<double> pooled(const Predictions& predictions, std::size_t classes,
                             std::span<const double> costs) const;
  // Each metric's mean over all the folds, or over the repeats' pooled values if a fold's is undefined.
  std::vector<double> overall(const std::vector<Predictions>& repeats, std::size_t classes,
                              std::span<const double> costs) const;

 private:
  std::vector<std::unique_ptr<Metric>> metrics_;
};

}  // namespace cleave
