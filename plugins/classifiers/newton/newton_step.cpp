#include "newton_step.hpp"

#include <cleave/random.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::newton {
namespace {

// The factors may take as much memory as the rows, and always 256 MB.
bool factors_fit(std::size_t rows, std::size_t width, std::size_t functions) {
  return width <= max_matrix_side &&
         functions * width * width <= std::max<std::size_t>(rows * width, 1U << 25U);
}

// Enough rows to estimate a block of the Hessian, or as many as a pass would pay for.
double rows_for_factor(std::size_t rows, std::size_t width) {
  return static_cast<double>(std::max({8 * width, 4 * rows / width, std::size_t{1000}}));
}

struct WeightedRows {
  std::vector<std::uint32_t> rows;
  std::vector<double> weights;
};

// Drops rows lighter than `least` at random, and makes those kept heavier to leave the sum unbiased.
WeightedRows draw_rows(const arma::mat& weights, std::size_t function, Positions active, double least) {
  WeightedRows drawn;
  Random random(function);
  for (const std::uint32_t row : active) {
    const double weight = weights.at(function, row);
    if (weight <= random.uniform() * least) continue;
    drawn.rows.push_back(row);
    drawn.weights.push_back(std::max(weight, least));
  }
  return drawn;
}

// Rounding can leave a damped matrix short of positive definite.
Cholesky factor_with_damping(arma::mat block) {
  const arma::vec diagonal = block.diag();
  for (int exponent = -12; exponent <= 0; exponent += 2) {
    if (auto factor = Cholesky::of(block, 1e-6 * diagonal)) return std::move(*factor);
    block.diag() += std::pow(10.0, exponent) * diagonal;
  }
  throw std::runtime_error("the solver diverged: its Hessian is not finite");
}

}  // namespace

std::size_t NewtonSteps::memory(const Shape& shape, std::size_t functions) {
  const std::size_t width = std::min(shape.features, shape.rows) + 1;
  return factors_fit(shape.rows, width, functions) ? (functions + 2) * width * width * sizeof(double) : 0;
}

NewtonSteps::Step NewtonSteps::solve(const LossAt& loss, Positions active, const arma::mat& gradient,
                                     double residual_share) {
  const std::size_t functions = gradient.n_cols;
  const arma::mat diagonals = loss.hessian_diagonals();
  // Without a penalty H can be singular. Damping shortens the step, and does not move the minimum.
  damped_penalty_ = penalty_ + (1e-13 * arma::accu(diagonals) + 1e-100);

  const double price = passes_to_factor(active.size(), functions);
  constexpr double passes_saved = 4;  // the least that fresh factors are worth
  if (price <= passes_since_factoring_ + passes_saved) {
    const bool exact = factor(diagonals, active);
    if (exact && functions == 1) return {.direction = -precondition(gradient), .accurate = true};
  } else if (factors_.empty()) {
    diagonal_ = design_.sum_squared_rows(diagonals, active);
    diagonal_.each_col() += damped_penalty_;
  }
  const double max_passes = std::clamp(price, functions == 1 ? 10.0 : 100.0, 500.0);
  return conjugate_gradients(loss, active, gradient, residual_share, max_passes);
}

// In floating-point operations, with reading a number from memory counted as 12.
double NewtonSteps::passes_to_factor(std::size_t active, std::size_t functions) const {
  if (!factors_fit(design_.size(), design_.width(), functions)) return HUGE_VAL;
  const auto width = static_cast<double>(design_.width());
  const auto count = static_cast<double>(functions);
  const auto rows = static_cast<double>(active);
  const double drawn = std::min(rows, rows_for_factor(active, design_.width()));
  return count * width * width * (drawn + width) / ((rows + width) * width * (4 * count + 12));
}

// Says whether the blocks are exact, and not estimated from some of the rows.
bool NewtonSteps::factor(const arma::mat& diagonals, Positions active) {
  const double wanted = rows_for_factor(active.size(), design_.width());
  const bool exact = diagonals.n_rows == 1 && static_cast<double>(active.size()) <= wanted;
  arma::mat true_diagonal;
  const arma::vec totals = arma::sum(diagonals, 1);
  factors_.clear();
  for (std::size_t f = 0; f < diagonals.n_rows; ++f) {
    const WeightedRows drawn = draw_rows(diagonals, f, active, exact ? 0 : totals(f) / wanted);
    arma::mat block = design_.scatter(drawn.rows, drawn.weights);
    // The rows drawn may miss those in which a rare feature occurs. Features have unit variance, so a small
    // entry gives that away, and only then is the true diagonal worth a pass.
    const bool may_lack_rows = !exact && arma::any(arma::vec(block.diag()).head(design_.width() - 1) <
                                                   0.1 * totals(f) * arma::sign(design_.scales()));
    if (may_lack_rows && true_diagonal.is_empty())
      true_diagonal = design_.sum_squared_rows(diagonals, active);
    if (may_lack_rows) block.diag() = arma::max(block.diag(), true_diagonal.col(f) / 2);
    block.diag() += damped_penalty_;
    factors_.push_back(factor_with_damping(std::move(block)));
  }
  passes_since_factoring_ = 0;
  return exact;
}

arma::mat NewtonSteps::precondition(const arma::mat& residual) const {
  arma::mat result = residual;
  if (factors_.empty()) result /= diagonal_;
  for (std::size_t f = 0; f < factors_.size(); ++f) result.col(f) = factors_[f].solve(residual.col(f));
  // The softmax ignores what all its functions share, and the penalty wants that to be 0.
  if (result.n_cols > 1) result.each_col() -= arma::vec(arma::mean(result, 1));
  return result;
}

NewtonSteps::Step NewtonSteps::conjugate_gradients(const LossAt& loss, Positions active,
                                                   const arma::mat& gradient, double residual_share,
                                                   double max_passes) {
  const Design::Change curve = [&loss](Positions rows, double* values) { loss.apply_hessian(rows, values); };
  Step step{.direction = arma::mat(gradient.n_rows, gradient.n_cols)};
  arma::mat residual = -gradient;
  arma::mat search = precondition(residual);
  double size = arma::dot(residual, search);
  const double goal = residual_share * residual_share * size;
  for (std::size_t pass = 0; static_cast<double>(pass) < max_passes && size > goal; ++pass) {
    arma::mat curved = design_.sum_changed(search, active, curve);
    curved += search.each_col() % damped_penalty_;
    ++passes_since_factoring_;
    const double length = size / arma::dot(search, curved);
    step.direction += length * search;
    residual -= length * curved;
    const arma::mat preconditioned = precondition(residual);
    const double previous = std::exchange(size, arma::dot(residual, preconditioned));
    search = preconditioned + size / previous * search;
  }
  step.accurate = size <= std::max(goal, 0.0);
  return step;
}

}  // namespace cleave::newton
