#pragma once

#include "basics/pages.hpp"

#include <armadillo>

namespace cleave::detail {

// As set_size, for a matrix that may take megabytes.
inline void set_large_size(arma::mat& matrix, const arma::SizeMat& size) {
  if (arma::size(matrix) == size) return;
  matrix.set_size(size);
  prefer_large_pages(matrix.memptr(), matrix.n_elem * sizeof(double));
}

inline arma::mat large_unfilled(const arma::SizeMat& size) {
  arma::mat matrix;
  set_large_size(matrix, size);
  return matrix;
}

inline arma::mat large_zeros(const arma::SizeMat& size) {
  arma::mat matrix = large_unfilled(size);
  matrix.zeros();
  return matrix;
}

}  // namespace cleave::detail
