#include "formulas.hpp"

#include <cmath>

namespace cleave::metrics {

Measured log_loss(const Outcomes& outcomes) {
  if (!outcomes.log_probabilities || outcomes.total == 0) return std::nullopt;
  double sum = 0;
  for (std::size_t row = 0; row < outcomes.rows(); ++row) {
    if (outcomes.weight(row) > 0) sum -= outcomes.weight(row) * outcomes.score(row, outcomes.truth[row]);
  }
  return sum / outcomes.total;
}

Measured brier(const Outcomes& outcomes) {
  if (!outcomes.log_probabilities || outcomes.total == 0) return std::nullopt;
  double sum = 0;
  for (std::size_t row = 0; row < outcomes.rows(); ++row) {
    for (std::size_t k = 0; k < outcomes.classes; ++k) {
      const double error = std::exp(outcomes.score(row, k)) -
                           static_cast<double>(outcomes.truth[row] == static_cast<ClassId>(k));
      sum += outcomes.weight(row) * error * error;
    }
  }
  return sum / outcomes.total;
}

}  // namespace cleave::metrics
