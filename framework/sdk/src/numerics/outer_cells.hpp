#pragma once

#include <cleave/sparse.hpp>

#include <armadillo>

namespace cleave::detail {

// Adds weight x x' to the lower triangle, for a row x of listed cells.
inline void add_cell_products(arma::mat& lower, const SparseRows::Row& row, double weight) {
  for (std::size_t b = 0; b < row.size(); ++b) {
    double* column = lower.colptr(row.columns[b]);
    const double factor = weight * row.values[b];
    for (std::size_t a = b; a < row.size(); ++a) column[row.columns[a]] += factor * row.values[a];
  }
}

}  // namespace cleave::detail
