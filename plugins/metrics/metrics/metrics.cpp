#include "formulas.hpp"

#include <cleave/entry.hpp>

namespace cleave::metrics {
namespace {

template <Measured (*Formula)(const Outcomes&), MetricTraits Traits = MetricTraits{}>
struct Of : Metric {
  MetricTraits traits() const override { return Traits; }
  Measured measure(const Outcomes& outcomes) const override { return Formula(outcomes); }
};

template <Measured (*Formula)(std::span<const Outcomes>), MetricTraits::Form Form = MetricTraits::Form::other>
struct Ranked : Metric {
  MetricTraits traits() const override { return {.needs_scores = true, .ranks_rows = true, .form = Form}; }
  Measured measure(const Outcomes& outcomes) const override { return Formula({&outcomes, 1}); }
  Measured pool(std::span<const Outcomes> folds) const override { return Formula(folds); }
};

constexpr MetricTraits a_share_correct{.form = MetricTraits::Form::share_correct};
constexpr MetricTraits of_two_classes{.two_classes_only = true};
constexpr MetricTraits of_one_side{.two_classes_only = true, .one_sided = true};
constexpr MetricTraits of_rejections{.higher_is_better = false, .one_sided = true};
constexpr MetricTraits of_accepted_rows{.one_sided = true};
constexpr MetricTraits a_cost{.higher_is_better = false};
constexpr MetricTraits a_probability_loss{
    .higher_is_better = false, .needs_scores = true, .needs_probabilities = true};

template <class Formula>
void add(Registrar& registry, std::string name, std::string summary,
         const std::vector<Default>& defaults = {}) {
  registry.add<Formula>(std::move(name), std::move(summary), {.weights = true, .defaults = defaults});
}

}  // namespace
}  // namespace cleave::metrics

CLEAVE_PLUGIN(registry) {
  using namespace cleave::metrics;
  const cleave::Default listed{cleave::Default::For::metric};
  add<Of<accuracy, a_share_correct>>(registry, "accuracy", "The share of rows predicted correctly", {listed});
  add<Of<macro_recall>>(registry, "balanced_accuracy", "The mean of the classes' recalls",
                        {listed, {cleave::Default::For::tuning_metric}});
  add<Of<macro_precision>>(registry, "macro_precision", "The mean of the classes' precisions");
  add<Of<macro_recall>>(registry, "macro_recall", "The same as balanced_accuracy");
  add<Of<macro_f1>>(registry, "macro_f1", "The mean of the classes' F1 scores", {listed});
  add<Of<mcc>>(registry, "mcc", "Matthews' correlation coefficient");
  add<Of<kappa>>(registry, "kappa", "Cohen's kappa: agreement beyond chance");
  add<Of<sensitivity, of_one_side>>(registry, "sensitivity", "The share of positive rows predicted positive");
  add<Of<specificity, of_one_side>>(registry, "specificity", "The share of negative rows predicted negative");
  add<Of<precision, of_one_side>>(registry, "precision", "The share of positive predictions that are right");
  add<Of<f1, of_two_classes>>(registry, "f1", "The harmonic mean of precision and sensitivity");
  add<Of<cost, a_cost>>(registry, "cost", "The mean cost of a row, by the dataset's costs");
  add<Of<reject_rate, of_rejections>>(registry, "reject_rate", "The share of rows left undecided");
  add<Of<accepted_accuracy, of_accepted_rows>>(registry, "accepted_accuracy",
                                               "The accuracy on the rows that were not rejected");
  add<Ranked<roc_auc, cleave::MetricTraits::Form::area_under_roc>>(
      registry, "roc_auc", "The area under the ROC curve, averaged over classes");
  add<Ranked<average_precision>>(registry, "average_precision",
                                 "The mean precision at each positive row, or its mean over classes");
  add<Of<log_loss, a_probability_loss>>(registry, "log_loss",
                                        "The mean negative log-probability of the true class");
  add<Of<brier, a_probability_loss>>(registry, "brier",
                                     "The squared error of the probabilities, summed over classes");
}
