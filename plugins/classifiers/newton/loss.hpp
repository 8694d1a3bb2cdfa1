#pragma once

#include "design.hpp"

namespace cleave::newton {

// A loss summed over the rows, with its derivatives by each row's values g.
struct LossAt {
  double total = 0;
  arma::mat slopes;
  // With one function, the second derivative. With more, the softmax p: the Hessian is diag(p) - p p'.
  arma::mat curvatures;

  // Multiplies each row's values by its Hessian.
  void apply_hessian(Positions rows, double* values) const;
  arma::mat hessian_diagonals() const;
  // The rows that still pull on the weights.
  std::vector<std::uint32_t> active_rows() const;
};

using Loss = std::function<LossAt(const arma::mat& values)>;

Loss squared_hinge_loss(arma::rowvec signs);     // max(0, 1 - t g)^2
Loss logistic_loss(arma::rowvec signs);          // log(1 + exp(-t g))
Loss softmax_loss(std::vector<ClassId> labels);  // -log softmax(g)[label]

}  // namespace cleave::newton
