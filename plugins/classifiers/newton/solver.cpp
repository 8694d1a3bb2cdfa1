#include "solver.hpp"

#include "newton_step.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::newton {
namespace {

// The weight of z_j is that of x_j divided by scale_j. Any penalty holds a constant feature's at 0.
arma::vec penalty_of(const Design& design, const Problem& problem) {
  arma::vec penalty(design.width());
  for (std::size_t j = 0; j + 1 < design.width(); ++j) {
    const double scale = design.scales()(j);
    penalty(j) = scale == 0 ? 1 : scale * scale / problem.c.value_or(HUGE_VAL);
  }
  return penalty;
}

struct Iterate {
  arma::mat weights;
  arma::mat values;
  LossAt loss;
  arma::mat penalty_gradient;
  double objective = 0;  // the criterion divided by c
};

class Objective {
 public:
  Objective(const Design& design, const Problem& problem)
      : design_(design), loss_(problem.loss), penalty_(penalty_of(design, problem)) {}

  const arma::vec& penalty() const { return penalty_; }

  Iterate at(arma::mat weights, arma::mat values) const {
    LossAt loss = loss_(values);
    arma::mat pull = weights.each_col() % penalty_;
    const double objective = loss.total + arma::dot(weights, pull) / 2;
    return {std::move(weights), std::move(values), std::move(loss), std::move(pull), objective};
  }

  // Finds where the slope along the direction, at first -descent, has nearly vanished: Newton's method in
  // one dimension, kept inside a bracket. A trial needs no pass over the rows.
  Iterate search_line(const Iterate& from, const arma::mat& direction, double descent) const {
    const arma::mat moves = design_.values(direction);
    double low = 0;
    double high = HUGE_VAL;
    double length = 1;
    constexpr int max_trials = 60;
    for (int trial = 0; trial < max_trials; ++trial) {
      Iterate next = at(from.weights + length * direction, from.values + length * moves);
      const double slope = arma::dot(next.loss.slopes, moves) + arma::dot(next.penalty_gradient, direction);
      if (std::abs(slope) <= 0.1 * descent && (slope <= 0 || next.objective <= from.objective)) return next;
      (slope < 0 ? low : high) = length;
      const double guess = std::min(length - slope / curvature(next, direction, moves), 4 * length);
      length = guess > low && guess < high ? guess : (low + std::min(high, 4 * length)) / 2;
    }
    return at(from.weights + low * direction, from.values + low * moves);
  }

 private:
  double curvature(const Iterate& point, const arma::mat& direction, const arma::mat& moves) const {
    arma::mat curved = moves;
    point.loss.apply_hessian(design_.all(), curved.memptr());
    const arma::mat pull = direction.each_col() % penalty_;
    return arma::dot(moves, curved) + arma::dot(direction, pull);
  }

  const Design& design_;
  const Loss& loss_;
  arma::vec penalty_;
};

}  // namespace

void Solution::record_in(Model& model) const {
  model.record("iterations", static_cast<double>(iterations));
  model.record("converged", converged ? "yes" : "no");
  model.record("criterion", criterion);
  if (!converged) model.attention("the solver did not converge; raise `iterations`");
}

Solver::Solver(Parameters& parameters)
    : max_iterations_(parameters.count("iterations", 500, {.low = 1}, "The most Newton steps")),
      tolerance_(parameters.number("tolerance", 1e-7, {.low = 1e-13, .high = 1},
                                   "Stop after a step that promised less than this share of the criterion")) {
}

std::size_t Solver::memory(const Shape& shape, std::size_t functions) {
  return Design::memory(shape) + NewtonSteps::memory(shape, functions);
}

Solution Solver::minimize(const Design& design, const Problem& problem) const {
  const Objective objective(design, problem);
  NewtonSteps steps(design, objective.penalty());
  Iterate point =
      objective.at(arma::mat(design.width(), problem.functions), arma::mat(problem.functions, design.size()));
  if (!problem.guess.is_empty()) {
    const double descent = -arma::dot(point.loss.slopes, design.values(problem.guess));
    if (descent > 0) point = objective.search_line(point, problem.guess, descent);
  }
  Solution solution;
  double promise = 1;  // the share of the objective that the last step set out to remove
  while (!solution.converged && solution.iterations < max_iterations_) {
    const std::vector<std::uint32_t> active = point.loss.active_rows();
    const arma::mat gradient = design.sum_rows(point.loss.slopes, active) + point.penalty_gradient;
    // Far from the minimum an exact step is wasted.
    const auto step =
        steps.solve(point.loss, active, gradient, std::clamp(std::pow(promise, 0.25), 0.05, 0.3));
    const double descent = -arma::dot(gradient, step.direction);
    if (!std::isfinite(descent)) throw std::runtime_error("the solver diverged: its step is not finite");

    promise = descent / point.objective;
    const bool only_rounding = promise < 1e-15;
    if (!only_rounding) point = objective.search_line(point, step.direction, descent);
    const bool vanished = !problem.c && point.objective < 1e-12;
    solution.converged = only_rounding || vanished || (step.accurate && promise <= tolerance_);
    solution.criterion = problem.c.value_or(1) * point.objective;
    design.trace(point.weights, problem.first_class, ++solution.iterations, solution.criterion);
  }
  solution.weights = std::move(point.weights);
  solution.values = std::move(point.values);
  return solution;
}

}  // namespace cleave::newton
