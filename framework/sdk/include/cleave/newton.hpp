#pragma once

#include <cleave/newton_step.hpp>

#include <cleave/design.hpp>
#include <cleave/parameters.hpp>
#include <cleave/solution.hpp>

namespace cleave::solvers {

Stopping declare_stopping(Parameters& parameters);

// Minimises c loss + |W|^2 / 2, with W in the features' own units and the biases unpenalised, by Newton's
// method with a line search.
class Newton {
 public:
  // The design and the loss must outlive the solver.
  Newton(const Design& design, const Loss& loss);

  static std::size_t memory(const Shape& shape, std::size_t functions);

  // Without c, the loss alone. It starts from the last solution, so a path is quickest with c rising.
  // It first moves towards the weights `hint`, if there are any and they help.
  Solution minimize(std::optional<double> c, const Stopping& stopping, const arma::mat& hint = {});

 private:
  arma::mat pull(const arma::mat& weights) const { return weights.each_col() % penalty_; }
  double objective(const arma::mat& weights,
                   const LossAt& loss) const;  // the criterion divided by c
  bool search_line(const arma::mat& direction, const arma::mat& moves, double descent);
  void try_direction(const arma::mat& direction, const arma::mat& moves);
  void follow_path(bool is_crowded);
  bool crowds_hinge(double c) const;
  double stiffness(double c) const;
  Solution descend(std::optional<double> c, const Stopping& stopping, const arma::mat& hint, bool is_traced);

  const Design& design_;
  const Loss& loss_;
  NewtonSteps steps_;
  arma::vec penalty_;
  arma::mat weights_;
  LossAt at_;
  arma::mat start_;            // the values at the start of a line search
  arma::mat earlier_weights_;  // those that the last call started from
  arma::mat earlier_values_;
  bool has_drifted_ = false;  // whether the values hold the rounding of single precision
};

}  // namespace cleave::solvers
