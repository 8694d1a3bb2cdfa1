#include "solvers/l1_coordinates.hpp"
#include "solvers/l1_quadratic.hpp"
#include "solvers/screening.hpp"

#include <cleave/hessians.hpp>
#include <cleave/lasso.hpp>
#include <cleave/padded_rows.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::solvers {
namespace {

constexpr std::size_t largest_hessian = 2048;  // its side; larger working sets use products with the rows
constexpr std::size_t largest_sparse_hessian = 256;  // or the columns of sparse rows

// Adding one number to a feature's weight in every function changes no softmax. Under a pure lasso with an
// even number of classes it may not change the penalty either: this settles on the shortest such weights with
// a 0.
void settle_ties(arma::mat& weights, const arma::uvec& entries, bool is_pure_lasso) {
  const std::size_t bias = weights.n_rows - 1;
  weights.row(bias) -= arma::mean(weights.row(bias));
  if (!is_pure_lasso || weights.n_cols % 2 != 0) return;
  for (const arma::uword j : entries) {
    if (j == bias) continue;
    const arma::rowvec sorted = arma::sort(weights.row(j));
    const double low = sorted[sorted.n_elem / 2 - 1];
    const double high = sorted[sorted.n_elem / 2];
    weights.row(j) -= 2 * arma::mean(sorted) <= low + high ? low : high;
  }
}

}  // namespace

struct Lasso::Point {
  arma::mat weights;
  LossAt loss;
};

// The criterion divided by c is loss + sum of l1 scale |w| + l2 (scale w)^2 / 2.
struct Lasso::Penalties {
  double l1;
  double l2;
  double c;
};

// Some entries of z, the constant among them, and the descent on their weights alone.
class Lasso::WorkingSet {
 public:
  WorkingSet(const RowOperator& rows, const std::vector<std::uint32_t>& entries)
      : entries_(arma::conv_to<arma::uvec>::from(entries)),
        rows_(rows.select(entries)),
        hessians_(*rows_),
        terms_(std::max(60 * static_cast<double>(entries.size()), 2000.0)) {}

  const arma::uvec& entries() const { return entries_; }

  // Steps until one promises less than `goal` of the objective, and says whether it got there.
  bool descend(const Lasso& lasso, const Penalties& penalties, double goal, std::size_t limit,
               Solution& solution) {
    Point& point = *lasso.point_;
    const std::size_t functions = point.weights.n_cols;
    arma::vec scales = lasso.design_.scales()(entries_.head(entries_.n_elem - 1));
    scales = arma::repmat(arma::join_cols(scales, arma::vec{0}), functions, 1);
    l1_ = penalties.l1 * scales;
    l2_ = penalties.l2 * arma::square(scales);
    if (!l2_.is_zero()) active_set_.reset();
    arma::vec weights = arma::vectorise(point.weights.rows(entries_));
    double objective = point.loss.total + penalty(weights);
    double last_promise = HUGE_VAL;
    while (solution.iterations < limit) {
      const std::vector<std::uint32_t> active = point.loss.active_rows();
      const arma::vec gradient = arma::vectorise(rows_->sum_rows(point.loss.slopes, active)) + l2_ % weights;
      if (std::isfinite(last_promise)) point.loss.lean_to_labels(last_promise);
      const bool fresh = hessian_.is_empty();
      const arma::vec target = minimize_model(point.loss, active, gradient, weights);
      const double descent =
          arma::accu(gradient % (weights - target) + l1_ % (arma::abs(weights) - arma::abs(target)));
      if (!std::isfinite(descent)) throw std::runtime_error("the solver diverged: its step is not finite");
      const double promise = descent / objective;
      const bool whole = search_line(lasso.loss_, target, descent, point, weights, objective);

      point.weights.rows(entries_) = as_columns(weights);
      solution.criterion = penalties.c * objective;
      lasso.design_.trace(point.weights, lasso.loss_.first_class, ++solution.iterations, solution.criterion);
      // A small promise proves little unless the promises are also shrinking fast.
      const double shrinkage = promise / std::exchange(last_promise, promise);
      if (promise < 1e-14 || (whole && promise <= goal && shrinkage < 0.2)) return true;
      if (!whole || shrinkage > 0.05) hessian_.reset();
      // Near the minimum, a new Hessian that serves badly was drawn from too few terms.
      if (fresh && promise < 1e-3 && (!whole || shrinkage > 0.5)) terms_ = std::min(3 * terms_, 1e12);
    }
    return false;
  }

 private:
  arma::mat as_columns(const arma::vec& weights) const {
    return arma::reshape(weights, entries_.n_elem, weights.n_elem / entries_.n_elem);
  }
  double penalty(const arma::vec& weights) const {
    return arma::accu(l1_ % arma::abs(weights) + l2_ % arma::square(weights) / 2);
  }

  // The weights that would be best if the loss were quadratic. A Hessian serves for as long as it serves
  // well.
  arma::vec minimize_model(const LossAt& loss, Positions active, const arma::vec& gradient,
                           const arma::vec& weights) {
    if (rows_->sparse() != nullptr && weights.n_elem > largest_sparse_hessian)
      return minimize_by_coordinates(*rows_->sparse(), loss, active, gradient, weights, l1_, l2_);
    if (weights.n_elem > largest_hessian) {
      const auto curve = [&loss](Positions rows, double* values) { loss.apply_hessian(rows, values); };
      const auto multiply = [&](const arma::vec& move) -> arma::vec {
        return arma::vectorise(rows_->sum_changed(as_columns(move), active, curve)) + l2_ % move;
      };
      const arma::vec diagonal =
          arma::vectorise(rows_->sum_squared_rows(loss.hessian_diagonals(), active)) + l2_;
      return minimize_by_products(multiply, diagonal + (1e-13 * diagonal.max() + 1e-100), gradient, weights,
                                  l1_);
    }
    if (hessian_.is_empty()) {
      hessian_ = hessians_.whole(loss, active, terms_, Precision::full);
      // Features that no active row has would otherwise have no curvature to bound their steps.
      hessian_.diag() += 1e-15 * arma::accu(loss.curvatures) + 1e-15 * loss.total;
      active_set_.reset();
    }
    if (!active_set_) active_set_.emplace(hessian_ + arma::diagmat(l2_));
    return active_set_->minimize(gradient, weights, l1_);
  }

  // Halves the step until the objective falls, and says whether the whole step was taken.
  bool search_line(const Loss& loss, const arma::vec& target, double descent, Point& point,
                   arma::vec& weights, double& objective) const {
    const arma::vec direction = target - weights;
    const arma::mat moves = rows_->values(as_columns(direction));
    const arma::mat start = point.loss.values;
    constexpr int max_halvings = 60;
    for (int halvings = 0; halvings < max_halvings; ++halvings) {
      const double length = std::ldexp(1.0, -halvings);
      arma::vec tried = halvings == 0 ? target : arma::vec(weights + length * direction);
      loss.move(start, moves, length, point.loss);
      const double reached = point.loss.total + penalty(tried);
      if (!(reached <= objective * (1 + 1e-13) - 0.1 * length * descent)) continue;
      weights = std::move(tried);
      objective = reached;
      return halvings == 0;
    }
    loss.move(start, moves, 0, point.loss);
    return false;
  }

  arma::uvec entries_;
  std::unique_ptr<RowOperator> rows_;
  Hessians hessians_;
  double terms_;
  arma::vec l1_;  // for each weight, one function's after another's
  arma::vec l2_;
  arma::mat hessian_;
  std::optional<ActiveSet> active_set_;
};

Lasso::Lasso(const Design& design, const Loss& loss)
    : design_(design), loss_(loss), point_(std::make_unique<Point>()) {
  const RowOperator& rows = design.rows();
  point_->weights.zeros(rows.width(), loss.functions());
  point_->weights.tail_rows(1) = loss.best_constants.t();
  point_->loss = loss.at_best_constants(rows.size());
  gradient_ = rows.sum_rows(point_->loss.slopes, rows.all());
}

Lasso::~Lasso() = default;

std::size_t Lasso::memory(const Shape& shape, std::size_t functions) {
  const std::size_t side = std::min((shape.features + 1) * functions,
                                    shape.nonzeros > 0 ? largest_sparse_hessian : largest_hessian);
  const std::size_t working = shape.nonzeros > 0
                                  ? 2 * sparse_bytes(shape) + 2 * shape.rows * functions * sizeof(double)
                                  : PaddedRows::bytes(shape.rows, shape.features + 1);
  return Design::memory_of_features(shape, functions) + working + 5 * side * side * sizeof(double);
}

Solution Lasso::minimize(double c, double l1_ratio, const Stopping& stopping) {
  const Penalties penalties{l1_ratio / c, (1 - l1_ratio) / c, c};
  Solution solution;
  bool settled = false;
  while (true) {
    const Screening screening(point_->weights, gradient_, design_.scales(), penalties.l1);
    const bool complete = working_ && screening.is_covered_by(working_->entries());
    solution.converged = complete && settled;
    if (solution.converged || solution.iterations >= stopping.iterations) break;
    if (!complete) {
      working_.reset();
      working_ = std::make_unique<WorkingSet>(design_.rows(), screening.entries());
    }
    // While features still wait to enter, a rough minimum shows well enough which are next.
    const bool rough = !complete && screening.leaves_some_waiting();
    const double goal = rough ? 1e-3 : 1e-3 * stopping.tolerance;
    settled = working_->descend(*this, penalties, goal, stopping.iterations, solution) && !rough;
    gradient_ = design_.rows().sum_rows(point_->loss.slopes, point_->loss.active_rows());
  }
  solution.weights = point_->weights;
  solution.values = point_->loss.values;
  if (loss_.functions() > 1) settle_ties(solution.weights, working_->entries(), l1_ratio == 1);
  const arma::uvec used = arma::any(solution.weights.rows(working_->entries()), 1);
  solution.features_used = arma::accu(used.head(used.n_elem - 1));
  return solution;
}

}  // namespace cleave::solvers
