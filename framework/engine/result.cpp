#include "engine/result.hpp"

#include <utility>

namespace cleave {

Outcomes outcomes_of(const Predictions& predictions, std::size_t classes, std::span<const double> costs,
                     std::size_t first, std::size_t count) {
  const auto slice = [&](const auto& items, std::size_t per_row) {
    return items.empty() ? std::span(items) : std::span(items).subspan(first * per_row, count * per_row);
  };
  return {classes,
          slice(predictions.truth, 1),
          slice(predictions.predicted, 1),
          slice(predictions.scores, classes),
          predictions.log_probabilities,
          slice(predictions.weights, 1),
          costs};
}

std::vector<Outcomes> outcomes_by_fold(const Predictions& predictions, std::size_t classes,
                                       std::span<const double> costs) {
  std::vector<Outcomes> folds;
  folds.reserve(predictions.fold_sizes.size());
  std::size_t first = 0;
  for (const std::size_t count : predictions.fold_sizes) {
    folds.push_back(outcomes_of(predictions, classes, costs, first, count));
    first += count;
  }
  return folds;
}

void drop_probabilities(Predictions& predictions) {
  if (!std::exchange(predictions.log_probabilities, false) || predictions.scores.empty()) return;
  const std::size_t classes = predictions.scores.size() / predictions.truth.size();
  const std::vector<double> logs = predictions.scores;
  const Outcomes outcomes(classes, predictions.truth, predictions.predicted, logs, true);
  for (std::size_t k = 0; k < classes; ++k) {
    const std::vector<double> odds = evidence_for(outcomes, k);
    // Two plain scores are -g/2 and g/2.
    for (std::size_t row = 0; row < odds.size(); ++row)
      predictions.scores[row * classes + k] = odds[row] / (classes == 2 ? 2 : 1);
  }
}

void append(Predictions& predictions, const Predictions& more) {
  if (predictions.fold_sizes.empty()) predictions.log_probabilities = more.log_probabilities;
  if (!more.log_probabilities && !more.fold_sizes.empty()) drop_probabilities(predictions);
  if (more.log_probabilities && !predictions.log_probabilities) {
    Predictions plain = more;
    drop_probabilities(plain);
    return append(predictions, plain);
  }
  const auto extend = [](auto& items, const auto& added) {
    items.insert(items.end(), added.begin(), added.end());
  };
  extend(predictions.fold_sizes, more.fold_sizes);
  extend(predictions.majorities, more.majorities);
  extend(predictions.weights, more.weights);
  extend(predictions.rows, more.rows);
  extend(predictions.groups, more.groups);
  extend(predictions.truth, more.truth);
  extend(predictions.predicted, more.predicted);
  extend(predictions.scores, more.scores);
}

Result failed_result(Result::Status status, std::string message) {
  Result result;
  result.status = status;
  result.message = std::move(message);
  return result;
}

}  // namespace cleave
