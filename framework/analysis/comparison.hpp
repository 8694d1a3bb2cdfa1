#pragma once

#include "analysis/ranking.hpp"
#include "analysis/standings.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cleave {

inline constexpr double default_rope = 0.01;

enum class PairTest : std::uint8_t { corrected_t, mcnemar, sign_flip, wilcoxon };

// Two methods, of which `a` has the better score or rank. What a test does not give is no_value.
struct PairResult {
  std::size_t a = 0;
  std::size_t b = 0;
  double difference = no_value;  // a - b
  double p = no_value;
  double p_holm = no_value;
  Interval interval{no_value, no_value};  // of the difference
  double a_better = no_value;             // the Bayesian probabilities
  double equivalent = no_value;
  double b_better = no_value;
  std::size_t a_wins = 0;  // the folds, rows, groups or datasets on which it did better
  std::size_t b_wins = 0;
};

// Every pair of some methods: the best against each other one first, then the second best, and so on.
struct PairFamily {
  PairTest test = PairTest::corrected_t;
  std::vector<std::size_t> methods{};  // best first
  std::vector<PairResult> pairs{};     // none if nothing can be tested

  std::span<const PairResult> pairs_of_best() const { return std::span(pairs).first(methods.size() - 1); }
};

struct DatasetComparison : PairFamily {
  const Board* board = nullptr;
  std::string refusal;                // why there are no pairs
  std::vector<std::string> left_out;  // methods, each with the reason
};

struct Comparison {
  double rope = default_rope;
  std::vector<DatasetComparison> datasets;
  Ranking ranking;
  PairFamily across;  // of the ranked methods
  double critical_difference = no_value;

  const Board& first_board() const { return *datasets.front().board; }
};

// Applies the test that is valid for each dataset, and those across datasets. It points into the boards.
Comparison compare_methods(std::span<const Board> boards, double rope);

// The metric to compare on: the one named, else the first, or accuracy if only that can be tested.
std::size_t metric_to_compare(const Plan& plan, const std::string& name);

// Throws InputError, with the reasons, if the comparison could test nothing.
void require_some_test(const Comparison& comparison);

}  // namespace cleave
