#include "formulas.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave::metrics {
namespace {

Measured ratio(double part, double whole) { return whole > 0 ? Measured(part / whole) : std::nullopt; }

double correct_count(const Outcomes& outcomes) {
  return std::reduce(outcomes.correct.begin(), outcomes.correct.end());
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// N^2 times (the accuracy less the accuracy expected by chance).
double agreement(const Outcomes& outcomes) {
  return correct_count(outcomes) * outcomes.total - dot(outcomes.actual, outcomes.chosen);
}

Measured f1_of(const Outcomes& outcomes, std::size_t k) {
  return ratio(2 * outcomes.correct[k], outcomes.actual[k] + outcomes.chosen[k]);
}

}  // namespace

Measured accuracy(const Outcomes& outcomes) { return ratio(correct_count(outcomes), outcomes.total); }

// A class that is never predicted has a precision of 0, as in scikit-learn.
Measured macro_precision(const Outcomes& outcomes) {
  return class_mean(
      outcomes, [&](std::size_t k) { return ratio(outcomes.correct[k], outcomes.chosen[k]).value_or(0); });
}

Measured macro_recall(const Outcomes& outcomes) {
  return class_mean(outcomes, [&](std::size_t k) { return outcomes.correct[k] / outcomes.actual[k]; });
}

Measured macro_f1(const Outcomes& outcomes) {
  return class_mean(outcomes, [&](std::size_t k) { return f1_of(outcomes, k).value_or(0); });
}

// Constant predictions score 0, as in scikit-learn. Rows of a single class say nothing either way.
Measured mcc(const Outcomes& outcomes) {
  const double square = outcomes.total * outcomes.total;
  const double actual_spread = square - dot(outcomes.actual, outcomes.actual);
  const double chosen_spread =
      square - dot(outcomes.chosen, outcomes.chosen) - outcomes.rejected * outcomes.rejected;
  if (actual_spread <= 0) return std::nullopt;
  // Fractional weights leave rounding where constant predictions have no spread.
  return chosen_spread > 1e-14 * square ? agreement(outcomes) / std::sqrt(actual_spread * chosen_spread) : 0;
}

Measured kappa(const Outcomes& outcomes) {
  const double square = outcomes.total * outcomes.total;
  if (dot(outcomes.actual, outcomes.actual) == square) return std::nullopt;
  return ratio(agreement(outcomes), square - dot(outcomes.actual, outcomes.chosen));
}

Measured sensitivity(const Outcomes& outcomes) { return ratio(outcomes.correct[1], outcomes.actual[1]); }
Measured specificity(const Outcomes& outcomes) { return ratio(outcomes.correct[0], outcomes.actual[0]); }
Measured precision(const Outcomes& outcomes) { return ratio(outcomes.correct[1], outcomes.chosen[1]); }
Measured f1(const Outcomes& outcomes) { return outcomes.actual[1] > 0 ? f1_of(outcomes, 1) : std::nullopt; }
Measured reject_rate(const Outcomes& outcomes) { return ratio(outcomes.rejected, outcomes.total); }
Measured accepted_accuracy(const Outcomes& outcomes) {
  return ratio(correct_count(outcomes), outcomes.total - outcomes.rejected);
}

// A rejected row costs as much as the dearest mistake on its class.
Measured cost(const Outcomes& outcomes) {
  if (outcomes.costs.empty()) return ratio(outcomes.total - correct_count(outcomes), outcomes.total);
  double sum = 0;
  for (std::size_t row = 0; row < outcomes.rows(); ++row) {
    const auto prices = outcomes.costs.subspan(outcomes.truth[row] * outcomes.classes, outcomes.classes);
    const ClassId predicted = outcomes.predicted[row];
    sum += outcomes.weight(row) *
           (predicted == no_class ? *std::max_element(prices.begin(), prices.end()) : prices[predicted]);
  }
  return ratio(sum, outcomes.total);
}

}  // namespace cleave::metrics
