#include "engine/result.hpp"

namespace cleave {

void append(Predictions& predictions, const Predictions& more) {
  const auto extend = [](auto& items, const auto& added) {
    items.insert(items.end(), added.begin(), added.end());
  };
  predictions.log_probabilities =
      more.log_probabilities && (predictions.log_probabilities || predictions.fold_sizes.empty());
  extend(predictions.fold_sizes, more.fold_sizes);
  extend(predictions.rows, more.rows);
  extend(predictions.groups, more.groups);
  extend(predictions.truth, more.truth);
  extend(predictions.predicted, more.predicted);
  extend(predictions.scores, more.scores);
}

}  // namespace cleave
