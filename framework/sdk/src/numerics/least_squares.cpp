#include "numerics/conditioning.hpp"

#include <cleave/least_squares.hpp>

namespace cleave {
namespace {

arma::mat scatter_with_ridge(const Sample& sample, double ridge) {
  arma::mat matrix = sample.total_scatter();
  matrix.diag() += ridge;
  return matrix;
}

}  // namespace

std::optional<Cholesky> LeastSquares::factor_of(const Sample& sample, double ridge) {
  // Asked for first, the scatter brings the other moments along in the same pass.
  arma::mat matrix = scatter_with_ridge(sample, ridge);
  for (const arma::uword j : arma::uvec(arma::find(sample.total_squares() == 0))) {
    matrix.col(j).zeros();
    matrix.row(j).zeros();
    matrix.at(j, j) = 1;
  }
  const arma::vec diagonal = matrix.diag();
  return detail::resolved_factor(std::move(matrix), diagonal);
}

LeastSquares::LeastSquares(const Sample& sample, double ridge)
    : factor_(factor_of(sample, ridge)),
      constant_(arma::find(sample.total_squares() == 0)),
      varying_(arma::find(sample.total_squares() != 0)) {
  if (!factor_) factor_singular(sample, scatter_with_ridge(sample, ridge)(varying_, varying_), ridge);
  rank_ = factor_ ? varying_.n_elem : lower_.n_cols;
}

// `matrix` has only the varying features.
void LeastSquares::factor_singular(const Sample& sample, const arma::mat& matrix, double ridge) {
  arma::vec size = arma::sqrt(matrix.diag());
  detail::PivotedFactor pivoted = detail::factor_pivoted(Affine::diagonal(1 / size, size).map_scatter(matrix),
                                                         detail::least_resolved_share);
  arma::mat null = detail::null_space(pivoted, arma::vec(pivoted.rank(), arma::fill::value(1e-9)));
  adopt(std::move(pivoted), std::move(null), size);

  const detail::Spread total{.sample = sample, .is_total = true};
  const arma::vec magnitudes = detail::magnitudes(sample);
  needed_rows_ = !null_space_.is_empty() &&
                 !rows_confirm(total, {varying_, null_space_.n_cols, detail::mix(null_space_, magnitudes),
                                       [this](const arma::vec& right) { return solve_independent(right); }});
  if (needed_rows_) {
    arma::mat root = total.root().cols(varying_);
    if (ridge > 0)
      root = arma::join_cols(root, std::sqrt(ridge) * arma::eye(varying_.n_elem, varying_.n_elem));
    size = std::sqrt(sample.total_weight()) * magnitudes(varying_);
    detail::RankedRoot ranked(root, size);
    adopt(std::move(ranked.pivoted), std::move(ranked.null), size);
  }
  if (!null_space_.is_empty()) null_coordinates_ = arma::pinv(null_space_);
}

// Both are in units of `size`.
void LeastSquares::adopt(detail::PivotedFactor pivoted, arma::mat null_space, const arma::vec& size) {
  order_ = varying_(pivoted.order);
  lower_ = std::move(pivoted.lower);
  lower_.each_col() %= arma::vec(size(pivoted.order));
  null_space.each_col() /= size;
  null_space_.zeros(varying_.n_elem + constant_.n_elem, null_space.n_cols);
  null_space_.rows(varying_) = arma::normalise(null_space);
}

arma::mat LeastSquares::solve_independent(const arma::mat& right) const {
  const arma::uvec independent = order_.head(lower_.n_cols);
  arma::mat part = right.rows(independent);
  detail::solve_lower(lower_, part);
  detail::solve_lower_transposed(lower_, part);
  arma::mat solution(arma::size(right), arma::fill::zeros);
  solution.rows(independent) = part;
  return solution;
}

arma::mat LeastSquares::solve(const arma::mat& right) const {
  arma::mat solution = factor_ ? factor_->solve(right) : solve_independent(right);
  if (!null_space_.is_empty()) solution -= null_space_ * arma::mat(null_coordinates_ * solution);
  for (const arma::uword j : constant_) solution.row(j).zeros();
  return solution;
}

arma::mat LeastSquares::whitening() const {
  if (factor_) return factor_->whitening().cols(varying_);
  arma::mat part(rank_, rank_, arma::fill::eye);
  detail::solve_lower_transposed(lower_, part);
  arma::mat directions(varying_.n_elem + constant_.n_elem, rank_, arma::fill::zeros);
  directions.rows(order_.head(rank_)) = part;
  if (!null_space_.is_empty()) directions -= null_space_ * arma::mat(null_coordinates_ * directions);
  return directions;
}

arma::mat LeastSquares::range() const {
  if (factor_) return arma::mat(arma::trimatl(factor_->lower())).cols(varying_);
  arma::mat columns(varying_.n_elem + constant_.n_elem, rank_, arma::fill::zeros);
  columns.rows(order_) = lower_;
  return columns;
}

}  // namespace cleave
