#pragma once

#include <cleave/cholesky.hpp>
#include <cleave/hessians.hpp>

namespace cleave::solvers {

// The factor of a matrix that rounding may have left short of positive definite.
Cholesky factor_with_damping(arma::mat matrix);

// A rough inverse of the Hessian H of a loss plus sum_j penalty_j w_j^2 / 2.
class Preconditioner {
 public:
  // What an estimate of H is made from, as in Hessians.
  struct Estimate {
    const Hessians& hessians;
    const LossAt& loss;
    const arma::vec& penalty;
    Positions active;
    double terms;
    Precision precision;
  };

  void use_diagonal(arma::mat diagonal) { diagonal_ = std::move(diagonal); }
  void factor_whole(const Estimate& estimate);
  // Each function's own block. Those miss that classes which are easily confused must move together, which
  // the whole Hessian of so many `groups` of them adds. There may be none.
  void factor_blocks(const Estimate& estimate, std::size_t groups);

  bool is_factored() const { return joint_ || !blocks_.empty(); }
  arma::mat apply(const arma::mat& residual) const;

 private:
  void factor_joint(const Estimate& estimate, const LossAt& of_groups);

  arma::mat diagonal_;
  std::vector<std::optional<Cholesky>> blocks_;
  std::optional<Cholesky> joint_;  // of the groups, which for all of H are the functions themselves
  arma::uvec group_of_;
};

}  // namespace cleave::solvers
