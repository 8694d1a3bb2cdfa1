#include <cleave/plugin.hpp>

namespace {

// The recall of the class that is recognised worst.
struct WorstRecall : cleave::Metric {
  cleave::MetricTraits traits() const override { return {.higher_is_better = true}; }

  // Called for each fold's test rows. Outcomes also has each row's truth and prediction.
  std::optional<double> measure(const cleave::Outcomes& outcomes) const override {
    double worst = 1;
    for (std::size_t k = 0; k < outcomes.classes; ++k) {
      if (outcomes.actual[k] == 0) return std::nullopt;  // undefined on this fold, which is not the same as 0
      worst = std::min(worst, outcomes.correct[k] / outcomes.actual[k]);
    }
    return worst;
  }
};

}  // namespace

// The tallies already count each row as often as its weight.
CLEAVE_PLUGIN(registry) {
  registry.add<WorstRecall>("my_plugin", "The lowest recall of any class", {.weights = true});
}
