#pragma once

#include "analysis/inference/pairs.hpp"
#include "analysis/standings.hpp"
#include "registry/registry.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

inline constexpr double default_rope = 0.01;

struct ComparisonOptions {
  double rope = default_rope;
  std::optional<std::size_t> reference{};  // only this method's pairs are wanted
  bool all_pairs = false;                  // however many methods there are

  PairFamily::Scope scope(std::size_t methods) const;
};

// For each of the plan's methods, its score's 95% interval if it has one.
using ScoreIntervals = std::vector<std::optional<Interval>>;

struct DatasetComparison : PairFamily {
  const Board* board = nullptr;
  std::string refusal;                // why there are no pairs
  std::vector<std::string> left_out;  // methods, each with the reason
  double chance = no_value;           // the best constant's score, where the splits tilt the training sets
  ScoreIntervals intervals;
};

// Applies the test that suits the dataset's validation and the board's metric, whose plugin it takes from the
// registry. The result points to the board.
DatasetComparison compare_on(const Board& board, const Registry& registry, const ComparisonOptions& options);

}  // namespace cleave
