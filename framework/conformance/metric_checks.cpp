#include "conformance/check.hpp"

#include <cleave/metric.hpp>
#include <cleave/random.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::conformance {
namespace {

struct Guess {
  ClassId truth = 0;
  ClassId predicted = 0;
};

std::size_t class_count(const Metric& metric) { return metric.traits().two_classes_only ? 2 : 3; }

// Rows of every class, each predicted rightly with the given chance.
std::vector<Guess> random_guesses(const Metric& metric, double chance, std::uint64_t seed) {
  const std::size_t classes = class_count(metric);
  Random random(seed);
  std::vector<Guess> guesses;
  for (std::size_t row = 0; row < 60; ++row) {
    const std::size_t shift = random.uniform() < chance ? 0 : 1 + random.below(classes - 1);
    guesses.push_back({static_cast<ClassId>(row % classes), static_cast<ClassId>((row + shift) % classes)});
  }
  return guesses;
}

// As in a run, scores are only there for a metric that asks for them. They favour the predicted class.
std::optional<double> measured(const Metric& metric, const std::vector<Guess>& guesses,
                               std::span<const double> weights = {}) {
  const std::size_t classes = class_count(metric);
  std::vector<ClassId> truth;
  std::vector<ClassId> predicted;
  std::vector<double> scores;
  for (const Guess& guess : guesses) {
    truth.push_back(guess.truth);
    predicted.push_back(guess.predicted);
    for (std::size_t k = 0; k < classes && metric.traits().needs_scores; ++k) {
      const bool favoured = static_cast<ClassId>(k) == std::max(guess.predicted, 0);
      scores.push_back(std::log(favoured ? 0.8 : 0.2 / static_cast<double>(classes - 1)));
    }
  }
  const std::optional<double> value =
      metric.measure(Outcomes(classes, truth, predicted, scores, !scores.empty(), weights));
  demand(!value || std::isfinite(*value), fmt::format("it gives {}", value.value_or(0)));
  return value;
}

double defined_value(const Metric& metric, const std::vector<Guess>& guesses) {
  const std::optional<double> value = measured(metric, guesses);
  demand(value.has_value(), "it gives no value for ordinary predictions");
  return *value;
}

Exercise prepare_measuring(const Subject& subject) {
  return [metric = std::shared_ptr(subject.complete().create<Metric>())](std::size_t variant) {
    return std::vector{defined_value(*metric, random_guesses(*metric, 0.7, variant))};
  };
}

void check_direction(const Subject& subject) {
  const auto metric = subject.complete().create<Metric>();
  const double good = defined_value(*metric, random_guesses(*metric, 0.9, 1));
  const double bad = defined_value(*metric, random_guesses(*metric, 0.4, 1));
  demand(metric->traits().higher_is_better ? good >= bad : good <= bad,
         fmt::format("good predictions get {:.3g} and poor ones {:.3g}, so tuning would choose the worst",
                     good, bad));
}

void check_row_order(const Subject& subject) {
  const auto metric = subject.complete().create<Metric>();
  std::vector<Guess> guesses = random_guesses(*metric, 0.7, 2);
  const double before = defined_value(*metric, guesses);
  Random(3).shuffle(guesses);
  demand(std::abs(defined_value(*metric, guesses) - before) <= 1e-9 * (1 + std::abs(before)),
         "the value changes when the rows are shuffled");
}

void check_weighted_rows(const Subject& subject) {
  if (!subject.plugin().capabilities.weights) throw Skipped("it does not take them");
  const auto metric = subject.complete().create<Metric>();
  const std::vector<Guess> guesses = random_guesses(*metric, 0.7, 4);
  std::vector<double> weights;
  std::vector<Guess> copies;
  for (std::size_t row = 0; row < guesses.size(); ++row) {
    weights.push_back(static_cast<double>(row % 7));
    copies.insert(copies.end(), row % 7, guesses[row]);
  }
  const double expected = defined_value(*metric, copies);
  demand(std::abs(measured(*metric, guesses, weights).value_or(HUGE_VAL) - expected) <=
             1e-9 * (1 + std::abs(expected)),
         "a row of weight w counts otherwise than w copies of it");
}

void check_sparse_folds(const Subject& subject) {
  const auto metric = subject.complete().create<Metric>();
  const std::vector<std::pair<const char*, std::vector<Guess>>> folds{
      {"of one row", {{1, 1}}},
      {"that lacks a class", {{0, 0}, {0, 1}}},
      {"where a class is never predicted", {{0, 0}, {1, 0}}},
      {"where every row is rejected", {{0, no_class}, {1, no_class}}}};
  for (const auto& fold : folds) {
    try {
      measured(*metric, fold.second);
    } catch (const std::exception& error) {
      demand(false, fmt::format("on a fold {}, {}", fold.first, error.what()));
    }
  }
}

}  // namespace

std::vector<Check> metric_checks() {
  std::vector<Check> checks{
      {"finite value", "return a finite number, and set needs_scores in traits() if measure reads the scores",
       [](const Subject& subject) { prepare_measuring(subject)(0); }},
      {"direction", "correct higher_is_better in traits()", check_direction},
      {"row order", "treat the rows as a set", check_row_order},
      {"row weights", "count Outcomes::weight(row) for each row, and Outcomes::total for all",
       check_weighted_rows},
      {"sparse folds",
       "return std::nullopt where the metric is undefined, and allow for no_class as a prediction",
       check_sparse_folds}};
  for (Check& check : shared_checks(prepare_measuring)) checks.push_back(std::move(check));
  return checks;
}

}  // namespace cleave::conformance
