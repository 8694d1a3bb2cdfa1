#include <cleave/newton.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::solvers {

Stopping declare_stopping(Parameters& parameters) {
  const Stopping usual;
  return {parameters.count("iterations", usual.iterations, {.low = 1}, "The most Newton steps"),
          parameters.number("tolerance", usual.tolerance, {.low = 1e-13, .high = 1},
                            "Stop after a step that promised less than this share of the criterion")};
}

Newton::Newton(const Design& design, const Loss& loss)
    : design_(design),
      loss_(loss),
      steps_(design),
      weights_(design.rows().width(), loss.functions()),
      at_(loss.at_best_constants(design.rows().size())) {
  weights_.tail_rows(1) = loss.best_constants.t();
}

std::size_t Newton::memory(const Shape& shape, std::size_t functions) {
  return Design::memory_of_any_axes(shape, functions) + NewtonSteps::memory(shape, functions);
}

double Newton::objective(const arma::mat& weights, const LossAt& loss) const {
  return loss.total + arma::dot(weights, pull(weights)) / 2;
}

// Moves to where the slope along the direction, at first -descent, has nearly vanished: Newton's method in
// one dimension, kept inside a bracket. A trial needs no pass over the rows. Says whether the first, the
// whole step, was right.
bool Newton::search_line(const arma::mat& direction, const arma::mat& moves, double descent) {
  const double before = objective(weights_, at_);
  const double penalty_bend = arma::dot(direction, pull(direction));
  start_.swap(at_.values);
  double low = 0;
  double high = HUGE_VAL;
  double length = 1;
  constexpr int last_trial = 60;
  for (int trial = 0;; ++trial) {
    arma::mat weights = weights_ + length * direction;
    loss_.move(start_, moves, length, at_);
    const double rise = at_.rise + arma::dot(pull(weights), direction);
    const bool level = std::abs(rise) <= (trial == 0 ? 0.1 : 0.25) * descent;
    if ((level && (rise <= 0 || objective(weights, at_) <= before)) || trial == last_trial) {
      weights_ = std::move(weights);
      return trial == 0;
    }
    (rise < 0 ? low : high) = length;
    const double guess = std::min(length - rise / (at_.bend + penalty_bend), 4 * length);
    length = guess > low && guess < high ? guess : (low + std::min(high, 4 * length)) / 2;
    if (trial + 1 == last_trial) length = low;
  }
}

void Newton::try_direction(const arma::mat& direction, const arma::mat& moves) {
  const double descent = -arma::dot(at_.slopes, moves) - arma::dot(pull(weights_), direction);
  if (descent > 1e-9 * objective(weights_, at_)) search_line(direction, moves, descent);
}

// Along a path, the solution tends to go on as it last went.
void Newton::follow_path(bool is_crowded) {
  const arma::mat weights = std::exchange(earlier_weights_, weights_);
  const arma::mat values = std::exchange(earlier_values_, at_.values);
  if (!weights.is_empty() && !is_crowded) try_direction(weights_ - weights, at_.values - values);
}

// About how much stiffer a typical row is than the penalty.
double Newton::stiffness(double c) const {
  return c * arma::accu(1 / arma::square(arma::nonzeros(design_.scales())));
}

// With nearly as many features as rows, most rows end just inside a stiff hinge. Any rough move throws them
// out, and each step brings back only a few.
bool Newton::crowds_hinge(double c) const {
  const RowOperator& rows = design_.rows();
  return loss_.rule == Loss::Rule::squared_hinge && rows.sparse() == nullptr &&
         4 * rows.width() > rows.size() && stiffness(c) > 30;
}

Solution Newton::minimize(std::optional<double> c, const Stopping& stopping, const arma::mat& hint) {
  // A soft hinge sorts out a crowd in a few steps, and a stiffer one changes little.
  if (c && earlier_weights_.is_empty() && crowds_hinge(*c)) {
    const Stopping roughly{.iterations = std::min<std::size_t>(stopping.iterations, 20), .tolerance = 1e-2};
    const int stages = static_cast<int>(std::min(std::log(stiffness(*c) / 3) / std::log(5.0), 16.0));
    for (int stage = stages; stage > 0; --stage) descend(*c / std::pow(5.0, stage), roughly, {}, false);
  }
  return descend(c, stopping, hint, true);
}

Solution Newton::descend(std::optional<double> c, const Stopping& stopping, const arma::mat& hint,
                         bool is_traced) {
  const RowOperator& rows = design_.rows();
  // Any penalty holds a constant feature's weight at 0.
  const arma::vec& scales = design_.scales();
  penalty_ =
      arma::join_cols(arma::square(scales) / c.value_or(HUGE_VAL) + (1 - arma::sign(scales)), arma::vec{0});
  const bool is_warm = !earlier_weights_.is_empty();
  const bool is_crowded = c && crowds_hinge(*c);
  follow_path(is_crowded);
  if (!hint.is_empty() && hint.is_finite()) try_direction(hint - weights_, rows.values(hint) - at_.values);

  const double stiff = stiffness(c.value_or(0));
  const double nothing = 1e-12 * design_.sample().weights().min();
  Solution solution;
  bool was_exact = false;
  double promise = is_warm ? 1e-2 : 1;  // the share of the objective that the last step set out to remove
  while (!solution.converged && solution.iterations < stopping.iterations) {
    // Far from the minimum, single precision serves throughout. The last steps start from exact values.
    const Precision precision = steps_.precision_for(at_, penalty_);
    const bool is_rough =
        !was_exact && promise > std::max(1e-4, stopping.tolerance) && precision == Precision::single;
    if (!is_rough && !std::exchange(was_exact, true) && std::exchange(has_drifted_, false)) {
      const arma::mat values = rows.values(weights_);
      loss_.move(values, values, 0, at_);
    }
    has_drifted_ = has_drifted_ || precision == Precision::single;
    const std::vector<std::uint32_t> active = at_.active_rows();
    const arma::mat gradient =
        rows.sum_rows(at_.slopes, active, is_rough ? Precision::single : Precision::full) + pull(weights_);
    at_.lean_to_labels(promise);
    // Far from the minimum an exact step is wasted.
    const double residual_share = is_crowded ? 0.01 : std::clamp(std::pow(promise, 0.25), 0.05, 0.3);
    NewtonSteps::Step step =
        steps_.solve(at_, penalty_, active, gradient, promise, residual_share, precision);
    const double descent = -arma::dot(gradient, step.direction);
    if (!std::isfinite(descent)) throw std::runtime_error("the solver diverged: its step is not finite");

    const double before = objective(weights_, at_);
    promise = before > 0 ? descent / before : 0;
    const bool only_rounding = promise < 1e-15;
    if (step.moves.is_empty() && !only_rounding) step.moves = rows.values(step.direction);
    const bool as_promised = only_rounding || search_line(step.direction, step.moves, descent);
    const double after = objective(weights_, at_);
    // A far outlier's fading curvature can hide a long way still to go. The step then turns out too short.
    const bool trusted = step.accurate && (as_promised || after >= before);
    // Rows that have left the hinge still weigh on the preconditioner. If they are far stiffer than the
    // penalty, it hides the directions that they have freed, by up to that factor.
    const double left = promise * (active.size() < rows.size() && stiff > 1e3 ? stiff : 1);
    solution.converged =
        !is_rough && (only_rounding || (!c && after < nothing) || (trusted && left <= stopping.tolerance));
    solution.criterion = c.value_or(1) * after;
    ++solution.iterations;
    if (is_traced) design_.trace(weights_, loss_.first_class, solution.iterations, solution.criterion);
  }
  solution.weights = weights_;
  solution.values = at_.values;
  return solution;
}

}  // namespace cleave::solvers
