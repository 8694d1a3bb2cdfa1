#pragma once

#include "analysis/inference/statistics.hpp"
#include "store/records.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace cleave {

enum class PairTest : std::uint8_t { corrected_t, mcnemar, sign_flip, wilcoxon, delong, bootstrap };

// A method's score, and a number for each unit that a test pairs: a fold, row, group, resample or dataset.
struct Scorecard {
  double score = no_value;
  std::vector<double> units{};
};

// Two methods. What a test does not give is no_value.
struct PairResult {
  // Why p is not simply the test's.
  enum class Caveat : std::uint8_t { none, identical, equal_differences, below_chance };

  std::size_t a = 0;
  std::size_t b = 0;
  double difference = no_value;  // a - b
  double p = 1;
  double p_holm = no_value;
  Interval interval{no_value, no_value};  // of the difference
  double a_better = no_value;             // the Bayesian probabilities
  double equivalent = no_value;
  double b_better = no_value;
  std::size_t a_wins = 0;  // the folds, rows, groups or datasets on which it did better
  std::size_t b_wins = 0;
  bool favours_a = true;
  Caveat caveat = Caveat::none;
};

// Their mean, and how many lie on each side of 0.
PairResult tally_of(std::span<const double> differences);
// Where a difference does not vary, all that it shows is one sign in some independent trials.
PairResult sign_test_of(double difference, std::size_t trials);
PairResult student_test_of(double difference, double error, const Student& student);

enum class Verdict : std::uint8_t { better, worse, level, open };

// Pairs of some methods: the first against each other one, then the second against the rest, and so on.
struct PairFamily {
  enum class Scope : std::uint8_t {
    all,
    reference,  // the first method's, since only those were asked for
    best,       // the first method's, corrected for all the pairs since it was picked by its score
  };

  PairTest test = PairTest::corrected_t;
  Scope scope = Scope::all;
  std::vector<std::size_t> methods{};  // the reference, if any; then best first
  std::vector<PairResult> pairs{};     // none if nothing can be tested
  bool may_differ = true;              // unless a test of all the methods at once finds no difference

  std::size_t possible_pairs() const { return methods.size() * (methods.size() - 1) / 2; }
  std::span<const PairResult> pairs_of_first() const { return std::span(pairs).first(methods.size() - 1); }
  // By their places in `methods`, the earlier first; null if they were not tested.
  const PairResult* pair_at(std::size_t first, std::size_t second) const;
  // On `a`. Every conclusion and figure takes it from here.
  Verdict verdict(const PairResult& pair) const;
};

struct Entrant {
  Scorecard card;
  // If it scored below chance: what a method must also beat, to be called better than this one.
  std::shared_ptr<const Scorecard> chance{};
};

using PairJudge = std::function<PairResult(const Scorecard& a, const Scorecard& b)>;

// Fills in the pairs of the family's scope, and corrects for their number. There is an entrant for each of
// its methods, and the judge takes the higher score for the better.
void test_pairs(PairFamily& family, std::span<const Entrant> entrants, bool higher_is_better,
                const PairJudge& judge);

}  // namespace cleave
