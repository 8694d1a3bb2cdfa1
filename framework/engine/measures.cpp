#include "engine/measures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cleave {
namespace {

constexpr double undefined_value = std::numeric_limits<double>::quiet_NaN();

Outcomes outcomes_of(const Predictions& predictions, std::size_t classes, std::size_t first,
                     std::size_t count) {
  const std::span<const double> scores = predictions.scores;
  return {classes, std::span(predictions.truth).subspan(first, count),
          std::span(predictions.predicted).subspan(first, count),
          scores.empty() ? scores : scores.subspan(first * classes, count * classes),
          predictions.log_probabilities};
}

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

std::vector<double> Measures::per_fold(const Predictions& predictions, std::size_t classes) const {
  std::vector<double> values;
  values.reserve(predictions.fold_sizes.size() * size());
  std::size_t first = 0;
  for (const std::size_t count : predictions.fold_sizes) {
    const Outcomes outcomes = outcomes_of(predictions, classes, first, count);
    for (const auto& metric : metrics_) values.push_back(metric->measure(outcomes).value_or(undefined_value));
    first += count;
  }
  return values;
}

std::vector<double> Measures::pooled(const Predictions& predictions, std::size_t classes,
                                     Validation::Scheme scheme) const {
  const Outcomes outcomes = outcomes_of(predictions, classes, 0, predictions.truth.size());
  std::vector<double> values;
  for (const auto& metric : metrics_) {
    // Each row's score comes from a model tilted away from that row's class, so their ranks are biased.
    const bool withheld = scheme == Validation::Scheme::leave_one_out && metric->traits().ranks_rows;
    values.push_back(withheld ? undefined_value : metric->measure(outcomes).value_or(undefined_value));
  }
  return values;
}

std::vector<double> Measures::overall(const std::vector<Predictions>& repeats, std::size_t classes,
                                      Validation::Scheme scheme) const {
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
      mean_over_repeats([&](const Predictions& all) { return per_fold(all, classes); });
  if (std::none_of(means.begin(), means.end(), is_undefined)) return means;
  const std::vector<double> whole =
      mean_over_repeats([&](const Predictions& all) { return pooled(all, classes, scheme); });
  for (std::size_t i = 0; i < size(); ++i) means[i] = is_undefined(means[i]) ? whole[i] : means[i];
  return means;
}

}  // namespace cleave
