#include "engine/measures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cleave {
namespace {

constexpr double undefined_value = std::numeric_limits<double>::quiet_NaN();

}  // namespace

Measures::Measures(const std::vector<PlannedMetric>& metrics, const Registry& registry) {
  for (const PlannedMetric& metric : metrics) {
    const Plugin& plugin = registry.at(metric.name);
    if (plugin.kind() != PluginKind::metric) throw InputError("'" + metric.name + "' is not a metric");
    metrics_.push_back(plugin.create<Metric>(metric.parameters));
  }
}

bool Measures::need_scores() const {
  return std::any_of(metrics_.begin(), metrics_.end(),
                     [](const auto& metric) { return metric->traits().needs_scores; });
}

std::vector<double> Measures::per_fold(const Predictions& predictions, std::size_t classes,
                                       std::span<const double> costs) const {
  std::vector<double> values;
  values.reserve(predictions.fold_sizes.size() * size());
  std::size_t first = 0;
  for (const std::size_t count : predictions.fold_sizes) {
    const Outcomes outcomes = outcomes_of(predictions, classes, costs, first, count);
    for (const auto& metric : metrics_) values.push_back(metric->measure(outcomes).value_or(undefined_value));
    first += count;
  }
  return values;
}

std::vector<double> Measures::pooled(const Predictions& predictions, std::size_t classes,
                                     std::span<const double> costs) const {
  const Outcomes all = outcomes_of(predictions, classes, costs, 0, predictions.truth.size());
  std::vector<Outcomes> folds;
  std::vector<double> values;
  for (const auto& metric : metrics_) {
    const bool ranks_rows = metric->traits().ranks_rows;
    if (ranks_rows && folds.empty()) folds = outcomes_by_fold(predictions, classes, costs);
    values.push_back((ranks_rows ? metric->pool(folds) : metric->measure(all)).value_or(undefined_value));
  }
  return values;
}

std::vector<double> Measures::overall(const std::vector<Predictions>& repeats, std::size_t classes,
                                      std::span<const double> costs) const {
  const auto mean_over_repeats = [&](const auto& measure) {
    std::vector<double> means(size());
    double count = 0;
    for (const Predictions& predictions : repeats) {
      const std::vector<double> values = measure(predictions);
      for (std::size_t i = 0; i < values.size(); ++i) means[i % size()] += values[i];
      count += static_cast<double>(values.size()) / static_cast<double>(size());
    }
    for (double& mean : means) mean /= count;
    return means;
  };
  const auto is_undefined = [](double value) { return std::isnan(value); };
  std::vector<double> means =
      mean_over_repeats([&](const Predictions& all) { return per_fold(all, classes, costs); });
  if (std::none_of(means.begin(), means.end(), is_undefined)) return means;
  const std::vector<double> whole =
      mean_over_repeats([&](const Predictions& all) { return pooled(all, classes, costs); });
  for (std::size_t i = 0; i < size(); ++i) means[i] = mean_else_pooled(means[i], whole[i]);
  return means;
}

}  // namespace cleave
