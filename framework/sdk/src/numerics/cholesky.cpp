#include "numerics/conditioning.hpp"
#include "numerics/qr.hpp"

#include <cleave/cholesky.hpp>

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

Cholesky Cholesky::of_root(arma::mat root) {
  arma::mat upper(root.n_cols, root.n_cols, arma::fill::zeros);
  detail::extend_root(upper, std::move(root));
  if (!upper.is_finite() || arma::any(upper.diag() == 0))
    throw std::runtime_error("the rows cannot be factored");
  upper.each_col() %= arma::vec(arma::sign(upper.diag()));
  return Cholesky(upper.t());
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

arma::mat Cholesky::whitening() const {
  arma::mat inverse = arma::trimatl(lower_);
  detail::invert_lower(inverse);
  arma::inplace_trans(inverse);
  return inverse;
}

double Cholesky::log_determinant() const {
  double sum = 0;
  for (std::size_t j = 0; j < size(); ++j) sum += 2 * std::log(lower_.at(j, j));
  return sum;
}

std::optional<Cholesky> detail::resolved_factor(arma::mat matrix, const arma::vec& reference) {
  return Cholesky::of(std::move(matrix), least_resolved_share / least_own_variance * reference);
}

}  // namespace cleave
