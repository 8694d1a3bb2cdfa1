#pragma once

#include "analysis/standings.hpp"

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace cleave {

struct RankedMethod {
  std::size_t method = 0;
  double mean_rank = 0;
  std::vector<double> scores;  // on each of the independent datasets
};

// The methods' ranks over independent datasets. Variants that were read from the same bytes, such as the
// points of a learning curve, are averaged and count once. Resubstitution does not count, nor a method that
// lacks a score.
struct Ranking {
  std::vector<std::vector<std::size_t>> datasets;  // for each, its variants' places among the boards
  std::vector<RankedMethod> methods;               // best first; empty without two datasets and two methods
  double friedman_p = 1;
  std::vector<std::string> notes;  // what was left out or averaged
};

Ranking rank_methods(std::span<const Board> boards);

// For each independent dataset, the mean of a number that depends on a board's place.
std::vector<double> mean_over_variants(const Ranking& ranking,
                                       const std::function<double(std::size_t)>& of_board);

}  // namespace cleave
