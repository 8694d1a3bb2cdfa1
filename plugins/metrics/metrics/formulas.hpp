#pragma once

#include <cleave/metric.hpp>

#include <optional>

// Each gives nothing where it is undefined. A rejected row counts as an error.
namespace cleave::metrics {

using Measured = std::optional<double>;

// From the predicted classes.
Measured accuracy(const Outcomes& outcomes);
Measured macro_precision(const Outcomes& outcomes);
Measured macro_recall(const Outcomes& outcomes);
Measured macro_f1(const Outcomes& outcomes);
Measured mcc(const Outcomes& outcomes);
Measured kappa(const Outcomes& outcomes);
Measured sensitivity(const Outcomes& outcomes);
Measured specificity(const Outcomes& outcomes);
Measured precision(const Outcomes& outcomes);
Measured f1(const Outcomes& outcomes);
Measured reject_rate(const Outcomes& outcomes);
Measured accepted_accuracy(const Outcomes& outcomes);
Measured cost(const Outcomes& outcomes);

// From the order of the scores within each fold.
Measured roc_auc(std::span<const Outcomes> folds);
Measured average_precision(std::span<const Outcomes> folds);

// From the probabilities.
Measured log_loss(const Outcomes& outcomes);
Measured brier(const Outcomes& outcomes);

// The mean of term(k) over the classes; nothing if one of them has no row.
template <class Term>
Measured class_mean(const Outcomes& outcomes, const Term& term) {
  double sum = 0;
  for (std::size_t k = 0; k < outcomes.classes; ++k) {
    if (outcomes.actual[k] == 0) return std::nullopt;
    sum += term(k);
  }
  return sum / static_cast<double>(outcomes.classes);
}

}  // namespace cleave::metrics
