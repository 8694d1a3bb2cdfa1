#include "solvers/class_groups.hpp"

#include <cleave/preconditioner.hpp>

#include <cmath>
#include <stdexcept>

namespace cleave::solvers {
namespace {

arma::mat sums_by_group(const arma::mat& columns, const arma::uvec& group_of) {
  arma::mat sums(columns.n_rows, group_of.max() + 1);
  for (std::size_t f = 0; f < columns.n_cols; ++f) sums.col(group_of[f]) += columns.col(f);
  return sums;
}

}  // namespace

Cholesky factor_with_damping(arma::mat matrix) {
  const arma::vec diagonal = matrix.diag();
  for (int exponent = -12; exponent <= 0; exponent += 2) {
    if (auto factor = Cholesky::of(matrix, 1e-6 * diagonal)) return std::move(*factor);
    matrix.diag() += std::pow(10.0, exponent) * diagonal;
  }
  throw std::runtime_error("the solver diverged: its Hessian is not finite");
}

void Preconditioner::factor_whole(const Estimate& estimate) {
  *this = {};
  group_of_ = arma::regspace<arma::uvec>(0, estimate.loss.slopes.n_cols - 1);
  factor_joint(estimate, estimate.loss);
}

void Preconditioner::factor_blocks(const Estimate& estimate, std::size_t groups) {
  const LossAt& loss = estimate.loss;
  *this = {};
  blocks_.resize(loss.slopes.n_cols);
  estimate.hessians.blocks(loss, estimate.active, estimate.terms, estimate.precision,
                           [&](std::size_t f, arma::mat block) {
                             block.diag() += estimate.penalty;
                             blocks_[f] = factor_with_damping(std::move(block));
                           });
  if (groups == 0) return;
  group_of_ = group_confused_classes(loss.probabilities, groups);
  factor_joint(estimate, {.values = {},
                          .slopes = sums_by_group(loss.slopes, group_of_),
                          .curvatures = loss.curvatures,
                          .probabilities = sums_by_group(loss.probabilities, group_of_)});
}

void Preconditioner::factor_joint(const Estimate& estimate, const LossAt& of_groups) {
  const std::size_t width = estimate.penalty.n_elem;
  const arma::vec sizes = sums_by_group(arma::ones(1, group_of_.n_elem), group_of_).t();
  arma::mat hessian = estimate.hessians.whole(of_groups, estimate.active, estimate.terms, estimate.precision);
  hessian.diag() += arma::kron(sizes, estimate.penalty);
  // The softmax is flat along what all its functions share. No step goes that way, so any curvature will do.
  const arma::mat shared = sizes * sizes.t() / (sizes.max() * sizes.max());
  for (std::size_t j = 0; j < width && sizes.n_elem > 1; ++j) {
    const arma::uvec same = arma::regspace<arma::uvec>(j, width, hessian.n_rows - 1);
    hessian(same, same) += arma::mat(hessian(same, same)).diag().min() * shared;
  }
  joint_ = factor_with_damping(std::move(hessian));
}

arma::mat Preconditioner::apply(const arma::mat& residual) const {
  arma::mat result = is_factored() ? arma::mat(arma::size(residual)) : arma::mat(residual / diagonal_);
  for (std::size_t f = 0; f < blocks_.size(); ++f) result.col(f) = blocks_[f]->solve(residual.col(f));
  if (joint_) {
    const arma::mat sums = sums_by_group(residual, group_of_);
    const arma::mat moves = arma::reshape(joint_->solve(arma::vectorise(sums)), arma::size(sums));
    result += moves.cols(group_of_);
  }
  // The softmax ignores what all its functions share, and the penalty wants that to be 0.
  if (result.n_cols > 1) result.each_col() -= arma::vec(arma::mean(result, 1));
  return result;
}

}  // namespace cleave::solvers
