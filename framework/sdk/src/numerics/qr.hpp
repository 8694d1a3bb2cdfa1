#pragma once

// Orthogonal factorisations. A root of S is a matrix R with R'R = S: it has the condition number of the
// rows, where S has its square.

#include "numerics/blas.hpp"

#include <armadillo>

namespace cleave::detail {

// Turns the upper triangle `root` into a root of root' root + more' more.
void extend_root(arma::mat& root, arma::mat more);

// As factor_pivoted(root' root, tolerance^2).
PivotedFactor factor_root_pivoted(arma::mat root, double tolerance);

// A = Q R by Householder's reflections, with Q left as those.
class Reflections {
 public:
  explicit Reflections(arma::mat matrix);

  std::size_t size() const { return blocks_.n_cols; }      // the columns of Q
  arma::mat coordinates(const arma::uvec& columns) const;  // those columns of R
  arma::mat lift(const arma::mat& coordinates) const;      // Q coordinates

 private:
  arma::mat packed_;
  arma::mat blocks_;
};

}  // namespace cleave::detail
