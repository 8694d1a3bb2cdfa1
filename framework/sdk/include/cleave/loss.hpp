#pragma once

#include <cleave/row_operator.hpp>
#include <cleave/sample.hpp>

namespace cleave::solvers {

// A loss summed over the weighted rows, with its derivatives by each row's values g.
struct LossAt {
  double total = 0;
  arma::mat slopes{};
  // With one function, a row's second derivative. With more, its Hessian is curvature (diag(p) - p p').
  arma::rowvec curvatures{};
  arma::mat probabilities{};  // p; empty for one function

  // Multiplies each row's values by its Hessian.
  void apply_hessian(Positions rows, double* values) const;
  arma::mat hessian_diagonals() const;
  // The rows that still pull on the weights, or resist a change.
  std::vector<std::uint32_t> active_rows() const;
};

struct Loss {
  std::function<LossAt(const arma::mat& values)> at;
  arma::vec best_constants;  // for each function, the bias that is best without features
  ClassId first_class = 0;   // the class that the first function stands for

  std::size_t functions() const { return best_constants.n_elem; }
};

// t for each row: 1 in the class `second`, else -1.
arma::rowvec class_signs(const Sample& sample, ClassId second);

// max(0, 1 - t g)^2
Loss squared_hinge_loss(const Sample& sample, ClassId second);
// log(1 + exp(-t g)) for two classes, and -log softmax(g)[label] for more.
Loss cross_entropy_loss(const Sample& sample);
// (g - the target of the row's class)^2, for a function that stands for the class `own`.
Loss squared_loss(const Sample& sample, const arma::vec& class_targets, ClassId own);

}  // namespace cleave::solvers
