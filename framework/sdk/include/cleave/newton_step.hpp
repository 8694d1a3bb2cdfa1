#pragma once

#include <cleave/design.hpp>
#include <cleave/preconditioner.hpp>

namespace cleave::solvers {

// Solves H step = -gradient, for the Hessian H of a loss plus sum_j penalty_j w_j^2 / 2, by conjugate
// gradients. The preconditioner is H's diagonal until the passes spent would have paid for factoring an
// estimate of H: all of it if that is small, else each function's own block, and groups of classes if blocks
// alone prove slow. The factors are renewed by the same rule. With few rows and features that is at every
// step, and gives the exact Newton step.
class NewtonSteps {
 public:
  explicit NewtonSteps(const Design& design)
      : rows_(design.rows()), is_standardized_(design.is_standardized()) {}

  static std::size_t memory(const Shape& shape, std::size_t functions);

  // That in which the products with H may be taken.
  Precision precision_for(const LossAt& loss, const arma::vec& penalty) const;

  struct Step {
    arma::mat direction;
    arma::mat moves{};      // the rows' values along it, in that precision, if the products gave them
    bool accurate = false;  // whether the residual fell as far as was wanted
  };
  // `promise` is the share of the objective that the last step set out to remove, and `residual_share` the
  // share of the gradient that this one may leave.
  Step solve(const LossAt& loss, const arma::vec& penalty, Positions active, const arma::mat& gradient,
             double promise, double residual_share, Precision precision);

 private:
  // How to factor, and what it costs in passes over the rows.
  struct Plan {
    bool whole = false;
    double terms = 0;
    double price = HUGE_VAL;
    std::size_t groups = 0;  // of classes, whose whole Hessian would be cheap beside the blocks
  };
  Plan plan(std::size_t active, std::size_t functions) const;
  void factor(const LossAt& loss, Positions active, const Plan& how);
  Step conjugate_gradients(const LossAt& loss, Positions active, const arma::mat& gradient,
                           double residual_share, double max_passes);

  const RowOperator& rows_;
  bool is_standardized_;
  std::optional<Hessians> hessians_;
  Precision precision_ = Precision::full;
  arma::vec damped_penalty_;
  Preconditioner preconditioner_;
  bool needs_groups_ = false;
  double passes_since_factoring_ = 0;
};

}  // namespace cleave::solvers
