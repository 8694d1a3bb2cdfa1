#include <cleave/metric.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace cleave {

Outcomes::Outcomes(std::size_t class_count, std::span<const ClassId> true_classes,
                   std::span<const ClassId> predicted_classes, std::span<const double> row_scores,
                   bool scores_are_log_probabilities)
    : classes(class_count),
      truth(true_classes),
      predicted(predicted_classes),
      scores(row_scores),
      log_probabilities(scores_are_log_probabilities),
      actual(class_count),
      chosen(class_count),
      correct(class_count) {
  // For each class its wrong and right rows, and then the predictions, starting with no_class.
  std::vector<std::size_t> tally(3 * classes + 1);
  std::size_t* const predictions = tally.data() + 2 * classes + 1;
  for (std::size_t row = 0; row < truth.size(); ++row) {
    ++tally[2 * static_cast<std::size_t>(truth[row]) + (predicted[row] == truth[row] ? 1 : 0)];
    ++predictions[predicted[row]];
  }
  rejected = static_cast<double>(predictions[no_class]);
  for (std::size_t k = 0; k < classes; ++k) {
    correct[k] = static_cast<double>(tally[2 * k + 1]);
    actual[k] = static_cast<double>(tally[2 * k]) + correct[k];
    chosen[k] = static_cast<double>(predictions[k]);
  }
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
