#pragma once

#include <cleave/classifier.hpp>
#include <cleave/sparse.hpp>

#include <armadillo>

#include <optional>

namespace cleave {

// The bytes of one copy of a shape's sparse rows, which each stage that maps them makes; 0 for dense rows.
inline std::size_t sparse_bytes(const Shape& shape) {
  return shape.nonzeros == 0
             ? 0
             : shape.nonzeros * (sizeof(double) + sizeof(std::uint32_t)) + shape.rows * sizeof(std::size_t);
}

// The rows less `centre`. A column with cells in most rows is centred cell by cell, as it could lie far from
// the origin and lose its digits to the shift.
SparseRows centred(const SparseRows& rows, const arma::vec& centre);

// The sum over rows i of x_i amounts.row(i): a column for each column of `amounts`.
arma::mat combine_rows(const SparseRows& rows, const arma::mat& amounts);

// The inner products of the rows' cells, without the shift.
arma::mat cell_products(const SparseRows& rows);

// Sigma^-1 right, for the pooled covariance with a given shrinkage as in covariance.hpp, from the cells of a
// sparse sample and no d x d matrix. Nothing if that would not be quicker, or does not reach full precision.
std::optional<arma::mat> solve_pooled_on_cells(const Sample& sample, double shrinkage,
                                               const arma::mat& right);

}  // namespace cleave
