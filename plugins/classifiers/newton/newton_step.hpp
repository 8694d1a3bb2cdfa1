#pragma once

#include "loss.hpp"

#include <cleave/covariance.hpp>

namespace cleave::newton {

// Solves H step = -gradient, for the Hessian H of a loss plus sum_j penalty_j w_j^2 / 2, by conjugate
// gradients. The preconditioner is H's diagonal until the passes spent would have paid for factoring each
// function's own block of H; the factors are renewed by the same rule. With few features that is at every
// step, and one function's factor then gives the exact Newton step.
class NewtonSteps {
 public:
  NewtonSteps(const Design& design, const arma::vec& penalty) : design_(design), penalty_(penalty) {}

  static std::size_t memory(const Shape& shape, std::size_t functions);

  struct Step {
    arma::mat direction;
    bool accurate = false;  // whether the residual fell to the share asked for
  };
  Step solve(const LossAt& loss, Positions active, const arma::mat& gradient, double residual_share);

 private:
  double passes_to_factor(std::size_t active, std::size_t functions) const;
  bool factor(const arma::mat& diagonals, Positions active);
  arma::mat precondition(const arma::mat& residual) const;
  Step conjugate_gradients(const LossAt& loss, Positions active, const arma::mat& gradient,
                           double residual_share, double max_passes);

  const Design& design_;
  const arma::vec& penalty_;
  arma::vec damped_penalty_;
  arma::mat diagonal_;
  std::vector<Cholesky> factors_;
  double passes_since_factoring_ = 0;
};

}  // namespace cleave::newton
