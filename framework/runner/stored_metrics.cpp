#include "runner/stored_metrics.hpp"

#include "output/text.hpp"
#include "runner/isolation.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <functional>

namespace cleave::runner {

const StoredMetrics::Metrics& StoredMetrics::metrics_of(const Plan& plan) {
  if (const auto known = metrics_.find(plan.digest); known != metrics_.end()) return known->second;
  bool are_built_in = true;
  for (const PlannedMetric& metric : plan.metrics) {
    const Plugin* const plugin = registry_.find(metric.name);
    if (plugin == nullptr) {
      throw InputError({"cleave"},
                       fmt::format("the experiment '{}' needs the metric plugin '{}' to pool its folds",
                                   plan.experiment, metric.name),
                       "name its folder with --plugin-dir");
    }
    are_built_in = are_built_in && is_built_in(plugin->library->path);
  }
  return metrics_.emplace(plan.digest, Metrics{Measures(plan.metrics, registry_), are_built_in})
      .first->second;
}

std::vector<double> StoredMetrics::pooled(const Plan& plan, const PlannedDataset& dataset,
                                          const Predictions& predictions) {
  const auto pool_with = [&](const Measures& measures) {
    return measures.pooled(predictions, dataset.classes.size(), dataset.costs);
  };
  const Metrics& metrics = metrics_of(plan);
  if (metrics.are_built_in) return pool_with(metrics.all);
  Result together = values_apart([&] { return pool_with(metrics.all); });
  if (together.status == Result::Status::done) return std::move(together.values);

  std::vector<double> values;
  for (const PlannedMetric& metric : plan.metrics) {
    const Result alone = values_apart([&] { return pool_with(Measures({metric}, registry_)); });
    values.push_back(alone.values.empty() ? no_value : alone.values.front());
    if (alone.status == Result::Status::done) continue;
    const std::string note = fmt::format("{}: {} has no pooled value, because it failed: {}", dataset.name,
                                         metric.name, alone.message);
    if (notes_.insert(note).second) fmt::print(stderr, "{}\n", visible(note));
  }
  return values;
}

Pool StoredMetrics::pool() { return std::bind_front(&StoredMetrics::pooled, this); }

Result StoredMetrics::measured_anew(const Plan& plan, const PlannedDataset& dataset, Result result) {
  if (result.status != Result::Status::done) return result;
  const Metrics& metrics = metrics_of(plan);
  const auto measure = [&] {
    return metrics.all.per_fold(result.predictions, dataset.classes.size(), dataset.costs);
  };
  if (metrics.are_built_in) {
    result.values = measure();
  } else {
    Result apart = values_apart(measure);
    if (apart.status != Result::Status::done) return apart;
    result.values = std::move(apart.values);
  }
  if (!plan.keeps_scores) {
    result.predictions.scores.clear();
    result.predictions.log_probabilities = false;
  }
  return result;
}

}  // namespace cleave::runner
