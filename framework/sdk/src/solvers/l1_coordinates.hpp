#pragma once

#include <cleave/loss.hpp>

namespace cleave::solvers {

// The third way to the x of l1_quadratic.hpp, where H is that of `loss` on sparse rows, plus diag(l2):
// roughly, by coordinate descent (Friedman, Hastie and Tibshirani). A step reads one column's cells. An entry
// that is 0, and has no cause to move at the start, is left for the next call.
arma::vec minimize_by_coordinates(const SparseRows& rows, const LossAt& loss, Positions active,
                                  const arma::vec& gradient, const arma::vec& start, const arma::vec& l1,
                                  const arma::vec& l2);

}  // namespace cleave::solvers
