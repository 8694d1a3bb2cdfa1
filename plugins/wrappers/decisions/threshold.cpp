#include "held_out.hpp"
#include "rules.hpp"
#include "wrappers.hpp"

#include <cleave/errors.hpp>
#include <cleave/folds.hpp>

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numeric>

namespace cleave::decisions {
namespace {

using Steps = std::vector<HeldOut::Step>;

// Between two neighbouring scores, and below the higher even if no number lies between them.
double cut_below(const Steps& steps, std::size_t step) {
  const double high = steps[step].score;
  const double low =
      step > 0 ? steps[step - 1].score : high - std::max(std::abs(high), steps.back().score - high) * 1e-6;
  return std::min(std::midpoint(low, high), std::nextafter(high, -HUGE_VAL));
}

double highest_cut_reaching(double sensitivity, const Steps& steps) {
  double positives = 0;
  for (const HeldOut::Step& step : steps) positives += step.members;
  double found = 0;
  std::size_t step = steps.size();
  while (step > 0 && found < sensitivity * positives * (1 - 1e-12)) found += steps[--step].members;
  return step == steps.size() ? 0 : cut_below(steps, step);
}

// The metric on the held-out rows, as a cut rises through them.
class RisingCut {
 public:
  RisingCut(const HeldOut& held, const Steps& steps, Protocol::Judge judge, const arma::mat& costs)
      : held_(held), judge_(std::move(judge)), costs_(costs.t()), above_(steps) {
    for (std::size_t step = steps.size() - 1; step-- > 0;) {
      above_[step].members += above_[step + 1].members;
      above_[step].others += above_[step + 1].others;
    }
  }

  // With the rows from `step` up called positive. Higher is better.
  std::optional<double> merit(std::size_t step) const {
    const std::optional<double> value = judge_.takes_weights ? from_totals(step) : from_rows(step);
    return !value || judge_.metric->traits().higher_is_better ? value : -*value;
  }

 private:
  std::span<const double> costs() const { return {costs_.memptr(), costs_.n_elem}; }

  // The four cells of the confusion matrix, as weighted rows.
  std::optional<double> from_totals(std::size_t step) const {
    static constexpr std::array<ClassId, 4> truth{0, 0, 1, 1};
    static constexpr std::array<ClassId, 4> predicted{0, 1, 0, 1};
    const HeldOut::Step& all = above_.front();
    const HeldOut::Step& called = above_[step];
    const std::array weights{all.others - called.others, called.others, all.members - called.members,
                             called.members};
    return judge_.metric->measure({2, truth, predicted, {}, false, weights, costs()});
  }

  std::optional<double> from_rows(std::size_t step) const {
    std::vector<ClassId> predicted;
    for (const double score : held_.scores) predicted.push_back(score >= above_[step].score ? 1 : 0);
    return judge_.metric->measure({2, held_.truth, predicted, {}, false, {}, costs()});
  }

  const HeldOut& held_;
  Protocol::Judge judge_;
  arma::mat costs_;
  Steps above_;  // each step together with those above it
};

// Among equals, the one nearest 0. It is 0 if the metric is undefined throughout.
double best_cut(const RisingCut& rising, const Steps& steps) {
  constexpr double tie = 1e-12;
  double best = -HUGE_VAL;
  double chosen = 0;
  for (std::size_t step = 1; step < steps.size(); ++step) {
    const std::optional<double> merit = rising.merit(step);
    if (!merit || *merit < best - tie) continue;
    const double cut = cut_below(steps, step);
    if (*merit > best + tie || std::abs(cut) < std::abs(chosen)) chosen = cut;
    best = std::max(best, *merit);
  }
  return chosen;
}

class Threshold : public Wrapper {
 public:
  explicit Threshold(Parameters& parameters)
      : metric_(parameters.value({.name = "metric",
                                  .type = Parameter::Type::metric,
                                  .help = "What the cut optimises; if not set, the tuning metric where a cut "
                                          "changes it, else balanced_accuracy"})),
        sensitivity_(parameters.value({.name = "sensitivity",
                                       .range = {0, 1, true},
                                       .help = "The share of positive rows to find, in place of a metric"})) {
    if (!metric_.is_null() && !sensitivity_.is_null())
      throw InputError("it has both metric and sensitivity; keep one of them");
  }

  Shape check(const Shape& shape) const override {
    if (shape.classes == 2) return shape;
    throw Infeasible(fmt::format(
        "threshold is for two classes, but there are {}; use least_cost, or put one_vs_rest before it",
        shape.classes));
  }

  std::size_t memory(const Shape& shape) const override { return 12 * shape.rows * sizeof(double); }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    const HeldOut held(sample, rest);
    const Steps steps = held.steps(0);
    const double cut =
        sensitivity_.is_null()
            ? best_cut(RisingCut(held, steps, judge(sample, *held.model), sample.costs()), steps)
            : highest_cut_reaching(sensitivity_.number(), steps);
    ModelPtr model = cut_model(held.model, cut);
    model->record("cut", cut);
    return model;
  }

 private:
  Protocol::Judge judge(const Sample& sample, const Model& model) const {
    const Protocol& protocol = protocol_of(sample);
    return metric_.is_null() ? protocol.decision_metric(decisions::gives_probabilities(model, sample))
                             : protocol.metric(metric_.text());
  }

  Value metric_;
  Value sensitivity_;
};

}  // namespace

void add_threshold(Registrar& registry) {
  registry.add<Threshold>("threshold", "Chooses the cut between two classes on inner folds",
                          {.weights = true, .depends_on_order = true, .validates = true, .sparse = true});
}

}  // namespace cleave::decisions
