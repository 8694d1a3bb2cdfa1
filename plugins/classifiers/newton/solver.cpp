#include "solver.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::newton {

solvers::Stopping declare_stopping(Parameters& parameters) {
  const solvers::Stopping usual;
  return {parameters.count("iterations", usual.iterations, {.low = 1}, "The most Newton steps"),
          parameters.number("tolerance", usual.tolerance, {.low = 1e-13, .high = 1},
                            "Stop after a step that promised less than this share of the criterion")};
}

Newton::Newton(const solvers::Design& design, const solvers::Loss& loss)
    : design_(design), loss_(loss), steps_(design.rows()) {
  arma::mat weights(design.rows().width(), loss.functions());
  weights.tail_rows(1) = loss.best_constants.t();
  point_ = at(std::move(weights), arma::repmat(loss.best_constants, 1, design.rows().size()));
}

std::size_t Newton::memory(const Shape& shape, std::size_t functions) {
  return solvers::Design::memory_of_any_axes(shape, functions) + NewtonSteps::memory(shape, functions);
}

Newton::Point Newton::at(arma::mat weights, arma::mat values) const {
  solvers::LossAt loss = loss_.at(values);
  return {std::move(weights), std::move(values), std::move(loss)};
}

double Newton::objective(const Point& point) const {
  return point.loss.total + arma::dot(point.weights, pull(point.weights)) / 2;
}

double Newton::slope(const Point& point, const arma::mat& direction, const arma::mat& moves) const {
  return arma::dot(point.loss.slopes, moves) + arma::dot(pull(point.weights), direction);
}

double Newton::curvature(const Point& point, const arma::mat& direction, const arma::mat& moves) const {
  arma::mat curved = moves;
  point.loss.apply_hessian(design_.rows().all(), curved.memptr());
  return arma::dot(moves, curved) + arma::dot(direction, pull(direction));
}

// Moves to where the slope along the direction, at first -descent, has nearly vanished: Newton's method in
// one dimension, kept inside a bracket. A trial needs no pass over the rows. Says whether the first, the
// whole step, was right.
bool Newton::search_line(const arma::mat& direction, const arma::mat& moves, double descent) {
  double low = 0;
  double high = HUGE_VAL;
  double length = 1;
  constexpr int max_trials = 60;
  for (int trial = 0; trial < max_trials; ++trial) {
    Point next = at(point_.weights + length * direction, point_.values + length * moves);
    const double rise = slope(next, direction, moves);
    if (std::abs(rise) <= 0.1 * descent && (rise <= 0 || objective(next) <= objective(point_))) {
      point_ = std::move(next);
      return trial == 0;
    }
    (rise < 0 ? low : high) = length;
    const double guess = std::min(length - rise / curvature(next, direction, moves), 4 * length);
    length = guess > low && guess < high ? guess : (low + std::min(high, 4 * length)) / 2;
  }
  point_ = at(point_.weights + low * direction, point_.values + low * moves);
  return false;
}

// Along a path, the solution tends to go on as it last went.
void Newton::follow_path() {
  const Point before = std::exchange(earlier_, Point{point_.weights, point_.values, {}});
  if (before.weights.is_empty()) return;
  const arma::mat direction = point_.weights - before.weights;
  const arma::mat moves = point_.values - before.values;
  const double descent = -slope(point_, direction, moves);
  // A direction that is mostly rounding does not match its moves.
  if (descent > 1e-9 * objective(point_)) search_line(direction, moves, descent);
}

solvers::Solution Newton::minimize(std::optional<double> c, const solvers::Stopping& stopping) {
  const solvers::RowOperator& rows = design_.rows();
  // Any penalty holds a constant feature's weight at 0.
  const arma::vec& scales = design_.scales();
  penalty_ =
      arma::join_cols(arma::square(scales) / c.value_or(HUGE_VAL) + (1 - arma::sign(scales)), arma::vec{0});
  follow_path();

  const double nothing = 1e-12 * design_.sample().weights().min();
  solvers::Solution solution;
  double promise = 1;  // the share of the objective that the last step set out to remove
  while (!solution.converged && solution.iterations < stopping.iterations) {
    const std::vector<std::uint32_t> active = point_.loss.active_rows();
    const arma::mat gradient = rows.sum_rows(point_.loss.slopes, active) + pull(point_.weights);
    const NewtonSteps::Step step = steps_.solve(point_.loss, penalty_, active, gradient, promise);
    const double descent = -arma::dot(gradient, step.direction);
    if (!std::isfinite(descent)) throw std::runtime_error("the solver diverged: its step is not finite");

    const double before = objective(point_);
    promise = before > 0 ? descent / before : 0;
    const bool only_rounding = promise < 1e-15;
    const bool as_promised =
        only_rounding || search_line(step.direction, rows.values(step.direction), descent);
    const double after = objective(point_);
    // A far outlier's fading curvature can hide a long way still to go. The step then turns out too short.
    const bool trusted = step.accurate && (as_promised || after >= before);
    solution.converged =
        only_rounding || (!c && after < nothing) || (trusted && promise <= stopping.tolerance);
    solution.criterion = c.value_or(1) * after;
    design_.trace(point_.weights, loss_.first_class, ++solution.iterations, solution.criterion);
  }
  solution.weights = point_.weights;
  solution.values = point_.values;
  return solution;
}

}  // namespace cleave::newton
