#include "numerics/blas.hpp"

#include <cleave/covariance.hpp>

#include <cmath>
#include <stdexcept>

namespace cleave {
namespace {

// A feature counts as a combination of others when less than this share of its variance is its own.
// Rounding leaves up to about 1e-13.
constexpr double least_own_variance = 1e-11;

void require_rows(const arma::mat& right, std::size_t rows) {
  if (right.n_rows != rows) throw std::invalid_argument("the right-hand side has the wrong number of rows");
}

}  // namespace

std::optional<Cholesky> Cholesky::of(arma::mat matrix, const arma::vec& reference) {
  if (!reference.is_finite()) throw std::runtime_error("the features are too large: their squares overflow");
  if (!detail::factor_lower(matrix)) return std::nullopt;
  for (std::size_t j = 0; j < matrix.n_rows; ++j) {
    const double pivot = matrix.at(j, j) * matrix.at(j, j);
    if (!(pivot > least_own_variance * reference(j))) return std::nullopt;
  }
  return Cholesky(std::move(matrix));
}

arma::mat Cholesky::solve(arma::mat right) const { return unwhiten(whiten(std::move(right))); }

arma::mat Cholesky::whiten(arma::mat columns) const {
  require_rows(columns, size());
  detail::solve_lower(lower_, columns);
  return columns;
}

arma::mat Cholesky::unwhiten(arma::mat whitened_directions) const {
  require_rows(whitened_directions, size());
  detail::solve_lower_transposed(lower_, whitened_directions);
  return whitened_directions;
}

double Cholesky::log_determinant() const {
  double sum = 0;
  for (std::size_t j = 0; j < size(); ++j) sum += 2 * std::log(lower_.at(j, j));
  return sum;
}

LeastSquares::LeastSquares(const Sample& sample, double ridge) {
  const auto regularised = [&] {
    // Asked for first, the scatter brings the other moments along in the same pass.
    arma::mat matrix = sample.total_scatter();
    constant_ = arma::find(sample.total_squares() == 0);
    matrix.diag() += ridge;
    for (const arma::uword j : constant_) {
      matrix.col(j).zeros();
      matrix.row(j).zeros();
      matrix.at(j, j) = 1;
    }
    return matrix;
  };
  arma::mat matrix = regularised();
  const arma::vec diagonal = matrix.diag();
  factor_ = Cholesky::of(std::move(matrix), diagonal);
  if (!factor_) factor_singular(regularised());
  rank_ = (factor_ ? sample.features() : independent_.n_elem) - constant_.n_elem;
}

// With the matrix scaled to a unit diagonal and pivoted as [L1; L2][L1; L2]', the columns of
// [-L1'^-1 L2'; I] span its null space.
void LeastSquares::factor_singular(const arma::mat& matrix) {
  const arma::vec size = arma::sqrt(matrix.diag());
  const detail::PivotedFactor pivoted =
      detail::factor_pivoted(Affine::diagonal(1 / size, size).map_scatter(matrix), least_own_variance);
  const std::size_t rank = pivoted.rank();
  const std::size_t nullity = matrix.n_rows - rank;
  independent_ = pivoted.order.head(rank);
  independent_factor_ = pivoted.lower.head_rows(rank);
  arma::mat combinations = pivoted.lower.tail_rows(nullity).t();
  detail::solve_lower_transposed(independent_factor_, combinations);
  // Back in the features' own units, rounding on a tiny feature could outweigh the real entries.
  combinations.clean(1e-9);

  null_space_.zeros(matrix.n_rows, nullity);
  null_space_.rows(independent_) = -combinations;
  for (std::size_t j = 0; j < nullity; ++j) null_space_(pivoted.order[rank + j], j) = 1;
  null_space_.each_col() /= size;
  null_space_ = arma::normalise(null_space_);
  null_coordinates_ = arma::pinv(null_space_);
  independent_factor_.each_col() %= arma::vec(size(independent_));
}

arma::mat LeastSquares::solve(const arma::mat& right) const {
  arma::mat solution;
  if (factor_) {
    solution = factor_->solve(right);
  } else {
    arma::mat part = right.rows(independent_);
    detail::solve_lower(independent_factor_, part);
    detail::solve_lower_transposed(independent_factor_, part);
    solution.zeros(arma::size(right));
    solution.rows(independent_) = part;
    solution -= null_space_ * arma::mat(null_coordinates_ * solution);
  }
  for (const arma::uword j : constant_) solution.row(j).zeros();
  return solution;
}

}  // namespace cleave
