#pragma once

// The BLAS and LAPACK calls that Armadillo does not offer in place or on one triangle.

#include <armadillo>

#include <cstddef>

namespace cleave::detail {

inline int blas_size(std::size_t size) { return static_cast<int>(size); }

// Adds weight * C C' to the lower triangle of `sum`, where C is sum.n_rows x count.
void add_outer_products(arma::mat& sum, const double* columns, std::size_t count, double weight = 1);
// The same in single precision, replacing the lower triangle of the side x side `sum`.
void set_outer_products(float* sum, std::size_t side, const float* columns, std::size_t count);

// A' B over rows [first, last) of both. If they are one object, only the lower triangle.
arma::mat inner_products(const arma::mat& a, const arma::mat& b, std::size_t first, std::size_t last);

// Copies the lower triangle to the upper.
void mirror_lower(arma::mat& matrix);

// Replaces the lower triangle by its Cholesky factor. False if the matrix is not positive definite.
bool factor_lower(arma::mat& matrix);

// matrix(order, order) = lower * lower', stopping where the largest pivot left is below `tolerance`.
struct PivotedFactor {
  arma::mat lower;  // a column for each pivot taken
  arma::uvec order;

  std::size_t rank() const { return lower.n_cols; }
};
PivotedFactor factor_pivoted(arma::mat matrix, double tolerance);

// L' L, for a matrix that is zero above its diagonal. It takes a third of the work of a full product.
arma::mat transposed_square(const arma::mat& lower);

// Replaces the lower triangle by its inverse.
void invert_lower(arma::mat& lower);

// Replaces `right` by L^-1 right or L'^-1 right, where L is the leading square of `lower`.
void solve_lower(const arma::mat& lower, arma::mat& right);
void solve_lower_transposed(const arma::mat& lower, arma::mat& right);

}  // namespace cleave::detail
