#pragma once

#include "analysis/standings.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace cleave {

struct RankedMethod {
  std::size_t method = 0;
  double mean_rank = 0;
  std::vector<double> scores;  // on each of the independent datasets
};

// The methods' ranks over independent datasets. Variants of one dataset, such as the points of a learning
// curve, are averaged and count once. Resubstitution does not count, nor a method that lacks a score.
struct Ranking {
  std::size_t datasets = 0;
  std::vector<RankedMethod> methods;  // best first; empty without two datasets and two methods
  double friedman_p = 1;
  std::vector<std::string> notes;  // what was left out or averaged
};

Ranking rank_methods(std::span<const Board> boards);

}  // namespace cleave
