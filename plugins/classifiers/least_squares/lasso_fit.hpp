#pragma once

#include <cleave/model.hpp>
#include <cleave/sample.hpp>

#include <span>
#include <vector>

namespace cleave::least_squares {

struct Penalty {
  double ridge;     // above 0
  double l1_ratio;  // above 0
};

// A model for each penalty ridge ((1 - l1_ratio) |w|^2 + 2 l1_ratio |w|_1), each started from the last.
std::vector<ModelPtr> fit_lasso_path(const Sample& sample, const arma::mat& targets,
                                     std::span<const Penalty> penalties);

}  // namespace cleave::least_squares
