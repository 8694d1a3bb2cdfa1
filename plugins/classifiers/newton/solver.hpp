#pragma once

#include "newton_step.hpp"

#include <cleave/design.hpp>
#include <cleave/parameters.hpp>
#include <cleave/solution.hpp>

namespace cleave::newton {

solvers::Stopping declare_stopping(Parameters& parameters);

// Minimises c loss + |W|^2 / 2, with W in the features' own units and the biases unpenalised, by Newton's
// method with a line search.
class Newton {
 public:
  // The design and the loss must outlive the solver.
  Newton(const solvers::Design& design, const solvers::Loss& loss);

  static std::size_t memory(const Shape& shape, std::size_t functions);

  // Without c, the loss alone. It starts from the last solution, so a path is quickest with c rising.
  solvers::Solution minimize(std::optional<double> c, const solvers::Stopping& stopping);

 private:
  struct Point {
    arma::mat weights;
    arma::mat values;
    solvers::LossAt loss;
  };

  Point at(arma::mat weights, arma::mat values) const;
  arma::mat pull(const arma::mat& weights) const { return weights.each_col() % penalty_; }
  double objective(const Point& point) const;  // the criterion divided by c
  double slope(const Point& point, const arma::mat& direction, const arma::mat& moves) const;
  double curvature(const Point& point, const arma::mat& direction, const arma::mat& moves) const;
  bool search_line(const arma::mat& direction, const arma::mat& moves, double descent);
  void follow_path();

  const solvers::Design& design_;
  const solvers::Loss& loss_;
  NewtonSteps steps_;
  arma::vec penalty_;
  Point point_;
  Point earlier_;  // the weights and values that the last call started from
};

}  // namespace cleave::newton
