#pragma once

#include <armadillo>

#include <functional>

namespace cleave::least_squares {

struct Descent {
  arma::vec weights;
  std::size_t iterations = 0;
  bool converged = false;
};

using DescentStep = std::function<void(std::size_t iteration, const arma::vec& weights)>;

// Minimises w' A w / 2 - b' w from w = 0 by batch gradient descent, with the best step length and momentum
// at each step: the method of conjugate gradients. A feature with A_jj = 0 keeps its weight of 0.
Descent descend(const arma::mat& a, const arma::vec& b, const DescentStep& on_step);

}  // namespace cleave::least_squares
