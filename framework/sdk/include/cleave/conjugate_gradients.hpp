#pragma once

#include <armadillo>

#include <cstddef>
#include <functional>

namespace cleave {

// Solves A w = b from w = 0, for a positive semi-definite A. Of several solutions it reaches the one with the
// least sum of w_j^2 / rates_j.
struct ConjugateGradients {
  std::function<arma::vec(const arma::vec&)> times;  // A w
  arma::vec rates;                                   // of each entry's steps
  arma::vec units;                                   // a residual's size is the root of sum units_j r_j^2
  double tolerance = 0;                              // it stops at this share of b's size
  std::size_t most_steps = 0;
  std::function<void(std::size_t step, const arma::vec& weights)> on_step{};

  struct Result {
    arma::vec weights;
    std::size_t steps = 0;
    double residual_share = 0;  // computed afresh, as the running residual drifts where A is ill-conditioned
  };
  Result solve(const arma::vec& b) const;
};

}  // namespace cleave
