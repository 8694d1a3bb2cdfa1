#pragma once

#include <cleave/model.hpp>
#include <cleave/sample.hpp>

#include <span>
#include <vector>

namespace cleave::least_squares {

// ridge ((1 - l1_ratio) |w|^2 + 2 l1_ratio |w|_1)
struct Penalty {
  double ridge;  // above 0
  double l1_ratio;
};

// A model for each penalty, each started from the last, without a scatter matrix. Either all the penalties
// have an l1_ratio or none has.
std::vector<ModelPtr> fit_iteratively(const Sample& sample, const arma::mat& targets,
                                      std::span<const Penalty> penalties);

}  // namespace cleave::least_squares
