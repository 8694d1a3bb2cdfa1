#pragma once

#include <cleave/row_operator.hpp>
#include <cleave/sample.hpp>

namespace cleave::solvers {

// A loss summed over the weighted rows, with its derivatives by each row's values g.
struct LossAt {
  arma::mat values;
  double total = 0;
  arma::mat slopes;
  // With one function, a row's second derivative. With more, its Hessian is curvature (diag(p) - p p').
  arma::vec curvatures;
  arma::mat probabilities;  // p; empty for one function
  double rise = 0;          // the total's first and second derivatives along the moves that led here
  double bend = 0;

  // Multiplies each row's moves by its Hessian, as a RowOperator::Change on the active rows.
  void apply_hessian(Positions rows, double* moves) const;
  // A row far on the wrong side has almost no curvature, and a Newton step would fling it as far again. This
  // moves the p of the softmax's Hessians towards the labels, while steps still promise a large share of the
  // objective.
  void lean_to_labels(double promise);
  // For each row, the second derivative by one function's value, or by each.
  arma::vec own_curvatures(std::size_t function) const;
  arma::mat hessian_diagonals() const;
  // The rows that still pull on the weights, or resist a change. Under the softmax all do.
  std::vector<std::uint32_t> active_rows() const;
};

struct Loss {
  enum class Rule : std::uint8_t { squared, squared_hinge, cross_entropy };

  Rule rule;
  arma::vec class_targets;  // of the softmax, the classes' numbers
  // Sets `to` at the values from + length moves, and reuses its memory.
  std::function<void(const arma::mat& from, const arma::mat& moves, double length, LossAt& to)> move;
  arma::vec best_constants;  // for each function, the bias that is best without features
  ClassId first_class = 0;   // the class that the first function stands for

  std::size_t functions() const { return best_constants.n_elem; }
  LossAt at_best_constants(std::size_t rows) const;
};

// t for each row: 1 in the class `second`, else -1.
arma::vec class_signs(const Sample& sample, ClassId second);

// max(0, 1 - t g)^2
Loss squared_hinge_loss(const Sample& sample, ClassId second);
// log(1 + exp(-t g)) for two classes, and -log softmax(g)[label] for more.
Loss cross_entropy_loss(const Sample& sample);
// (g - the target of the row's class)^2, for a function that stands for the class `own`.
Loss squared_loss(const Sample& sample, const arma::vec& class_targets, ClassId own);

}  // namespace cleave::solvers
