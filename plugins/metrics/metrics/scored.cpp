#include "formulas.hpp"

#include <algorithm>
#include <cmath>

namespace cleave::metrics {
namespace {

// The share of (member, other) pairs in which the member ranks higher, counting ties as half.
double class_auc(const Outcomes& outcomes, std::size_t k) {
  const std::vector<double> evidence = evidence_for(outcomes, k);
  std::vector<double> members;
  std::vector<double> others;
  for (std::size_t row = 0; row < evidence.size(); ++row) {
    (outcomes.truth[row] == static_cast<ClassId>(k) ? members : others).push_back(evidence[row]);
  }
  // Only the smaller side is sorted.
  const bool sorts_members = members.size() <= others.size();
  std::vector<double>& sorted = sorts_members ? members : others;
  std::sort(sorted.begin(), sorted.end());
  double below = 0;
  for (const double value : sorts_members ? others : members) {
    const auto first = std::lower_bound(sorted.begin(), sorted.end(), value);
    const auto last =
        first != sorted.end() && *first == value ? std::upper_bound(first, sorted.end(), value) : first;
    below += static_cast<double>(first - sorted.begin()) + 0.5 * static_cast<double>(last - first);
  }
  const double pairs = static_cast<double>(members.size()) * static_cast<double>(others.size());
  return (sorts_members ? pairs - below : below) / pairs;
}

}  // namespace

Measured roc_auc(const Outcomes& outcomes) {
  if (std::count(outcomes.actual.begin(), outcomes.actual.end(), 0.0) > 0) return std::nullopt;
  if (outcomes.classes == 2) return class_auc(outcomes, 1);
  return class_mean(outcomes, [&](std::size_t k) { return class_auc(outcomes, k); });
}

Measured log_loss(const Outcomes& outcomes) {
  if (!outcomes.log_probabilities) return std::nullopt;
  double sum = 0;
  for (std::size_t row = 0; row < outcomes.rows(); ++row) sum -= outcomes.score(row, outcomes.truth[row]);
  return sum / static_cast<double>(outcomes.rows());
}

Measured brier(const Outcomes& outcomes) {
  if (!outcomes.log_probabilities) return std::nullopt;
  double sum = 0;
  for (std::size_t row = 0; row < outcomes.rows(); ++row) {
    for (std::size_t k = 0; k < outcomes.classes; ++k) {
      const double error = std::exp(outcomes.score(row, k)) -
                           static_cast<double>(outcomes.truth[row] == static_cast<ClassId>(k));
      sum += error * error;
    }
  }
  return sum / static_cast<double>(outcomes.rows());
}

}  // namespace cleave::metrics
