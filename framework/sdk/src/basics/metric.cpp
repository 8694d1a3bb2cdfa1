#include <cleave/metric.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace cleave {

Outcomes::Outcomes(std::size_t class_count, std::span<const ClassId> true_classes,
                   std::span<const ClassId> predicted_classes, std::span<const double> row_scores,
                   bool scores_are_log_probabilities, std::span<const double> row_weights,
                   std::span<const double> class_costs)
    : classes(class_count),
      truth(true_classes),
      predicted(predicted_classes),
      scores(row_scores),
      log_probabilities(scores_are_log_probabilities),
      weights(row_weights),
      costs(class_costs),
      actual(class_count),
      chosen(class_count),
      correct(class_count) {
  // For each class its wrong and right rows, and then the predictions, starting with no_class.
  std::vector<double> tally(3 * classes + 1);
  double* const predictions = tally.data() + 2 * classes + 1;
  for (std::size_t row = 0; row < truth.size(); ++row) {
    tally[2 * static_cast<std::size_t>(truth[row]) + (predicted[row] == truth[row] ? 1 : 0)] += weight(row);
    predictions[predicted[row]] += weight(row);
  }
  rejected = predictions[no_class];
  for (std::size_t k = 0; k < classes; ++k) {
    correct[k] = tally[2 * k + 1];
    actual[k] = tally[2 * k] + correct[k];
    chosen[k] = predictions[k];
    total += actual[k];
  }
}

std::optional<double> Metric::pool(std::span<const Outcomes> folds) const {
  double sum = 0;
  double weight = 0;
  for (const Outcomes& fold : folds) {
    const std::optional<double> value = measure(fold);
    if (!value) continue;
    sum += fold.total * *value;
    weight += fold.total;
  }
  return weight > 0 ? std::optional(sum / weight) : std::nullopt;
}

std::vector<double> evidence_for(const Outcomes& outcomes, std::size_t k) {
  std::vector<double> evidence(outcomes.rows());
  for (std::size_t row = 0; row < evidence.size(); ++row) {
    evidence[row] = outcomes.score(row, k);
    if (!outcomes.log_probabilities) continue;
    // The other classes are summed directly: 1 - p would round all confident rows to one value.
    double largest = -std::numeric_limits<double>::infinity();
    for (std::size_t j = 0; j < outcomes.classes; ++j) {
      if (j != k) largest = std::max(largest, outcomes.score(row, j));
    }
    double sum = 0;
    for (std::size_t j = 0; j < outcomes.classes; ++j) {
      if (j != k && std::isfinite(largest)) sum += std::exp(outcomes.score(row, j) - largest);
    }
    evidence[row] -= largest + std::log(sum);
  }
  return evidence;
}

}  // namespace cleave
