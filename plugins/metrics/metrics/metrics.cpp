#include "formulas.hpp"

#include <cleave/entry.hpp>

namespace cleave::metrics {
namespace {

template <Measured (*Formula)(const Outcomes&), MetricTraits Traits = MetricTraits{}>
struct Of : Metric {
  MetricTraits traits() const override { return Traits; }
  Measured measure(const Outcomes& outcomes) const override { return Formula(outcomes); }
};

constexpr MetricTraits of_two_classes{.two_classes_only = true};
constexpr MetricTraits a_cost{.higher_is_better = false};
constexpr MetricTraits a_ranking{.needs_scores = true, .ranks_rows = true};
constexpr MetricTraits a_probability_loss{.higher_is_better = false, .needs_scores = true};

}  // namespace
}  // namespace cleave::metrics

CLEAVE_PLUGIN(registry) {
  using namespace cleave::metrics;
  registry.add<Of<accuracy>>("accuracy", "The share of rows predicted correctly");
  registry.add<Of<macro_recall>>("balanced_accuracy", "The mean of the classes' recalls");
  registry.add<Of<macro_precision>>("macro_precision", "The mean of the classes' precisions");
  registry.add<Of<macro_recall>>("macro_recall", "The same as balanced_accuracy");
  registry.add<Of<macro_f1>>("macro_f1", "The mean of the classes' F1 scores");
  registry.add<Of<mcc>>("mcc", "Matthews' correlation coefficient");
  registry.add<Of<kappa>>("kappa", "Cohen's kappa: agreement beyond chance");
  registry.add<Of<sensitivity, of_two_classes>>("sensitivity",
                                                "The share of positive rows predicted positive");
  registry.add<Of<specificity, of_two_classes>>("specificity",
                                                "The share of negative rows predicted negative");
  registry.add<Of<precision, of_two_classes>>("precision",
                                              "The share of positive predictions that are right");
  registry.add<Of<f1, of_two_classes>>("f1", "The harmonic mean of precision and sensitivity");
  registry.add<Of<reject_rate, a_cost>>("reject_rate", "The share of rows left undecided");
  registry.add<Of<accepted_accuracy>>("accepted_accuracy", "The accuracy on the rows that were not rejected");
  registry.add<Of<roc_auc, a_ranking>>("roc_auc", "The area under the ROC curve, averaged over classes");
  registry.add<Of<log_loss, a_probability_loss>>("log_loss",
                                                 "The mean negative log-probability of the true class");
  registry.add<Of<brier, a_probability_loss>>("brier",
                                              "The squared error of the probabilities, summed over classes");
}
