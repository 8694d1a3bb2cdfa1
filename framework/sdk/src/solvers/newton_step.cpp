#include "numerics/large_matrix.hpp"
#include "numerics/loops.hpp"

#include <cleave/newton_step.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::solvers {
namespace {

constexpr std::size_t largest_whole_hessian = 2048;  // its side

// The factors may take as much memory as the rows, and always 256 MB, or 32 MB beside sparse rows.
std::size_t room_for_factors(std::size_t cells, bool is_sparse) {
  return std::max<std::size_t>(cells, is_sparse ? 1U << 22U : 1U << 25U);
}

// Of H by one standardised feature's weight.
double typical_curvature(const LossAt& loss) {
  const double total = arma::accu(loss.curvatures);
  return loss.slopes.n_cols == 1 ? total : std::min(loss.total, total);
}

}  // namespace

std::size_t NewtonSteps::memory(const Shape& shape, std::size_t functions) {
  const bool is_sparse = shape.nonzeros > 0;
  const std::size_t width = std::min(shape.features, is_sparse ? shape.nonzeros : shape.rows) + 1;
  const std::size_t room =
      room_for_factors(is_sparse ? shape.nonzeros + shape.rows : shape.rows * width, is_sparse);
  // A training set may list only some of a sparse table's features.
  const std::size_t narrowest = is_sparse ? std::min(width / 4, shape.rows) : width;
  if (functions * narrowest * narrowest > room) return 0;
  // Functions share a factor if they, or four groups of them, fit in it. Dense rows may be of any rank.
  const bool shares = functions > 1 && (!is_sparse || std::min<std::size_t>(functions, 4) * narrowest <=
                                                          largest_whole_hessian);
  const std::size_t whole = shares ? std::min(width * functions, largest_whole_hessian) : 0;
  const std::size_t blocks = 2 * std::min(functions * width * width, room);
  return std::max(blocks, 2 * whole * whole) * sizeof(double);
}

// Single precision pays on a large table, and a firm penalty keeps its rounding small beside H.
Precision NewtonSteps::precision_for(const LossAt& loss, const arma::vec& penalty) const {
  if (!is_standardized_ || rows_.width() < 32 || rows_.cells() < 1U << 17U) return Precision::full;
  const double curvature = typical_curvature(loss);
  const bool is_firm =
      penalty.head(penalty.n_elem - 1).min() >= 1e-6 * curvature && curvature > 1e-6 && curvature < 1e20;
  return is_firm ? Precision::single : Precision::full;
}

NewtonSteps::Step NewtonSteps::solve(const LossAt& loss, const arma::vec& penalty, Positions active,
                                     const arma::mat& gradient, double promise, double residual_share,
                                     Precision precision) {
  const std::size_t functions = gradient.n_cols;
  // Without a penalty H can be singular. Damping shortens the step, and does not move the minimum.
  damped_penalty_ = penalty + (1e-13 * typical_curvature(loss) + 1e-100);
  precision_ = precision;

  const Plan how = plan(active.size(), functions);
  const bool exact = how.whole && Hessians::is_exact(active.size(), functions, how.terms);
  // The least that fresh factors are worth. After a short step the old ones still serve.
  const double passes_saved = exact || !preconditioner_.is_factored() || promise > 1e-2 ? 4 : 0;
  if (how.price <= passes_since_factoring_ + passes_saved) {
    factor(loss, active, how);
    if (exact && precision_ == Precision::full)
      return {.direction = -preconditioner_.apply(gradient), .accurate = true};
  } else if (!preconditioner_.is_factored()) {
    // Standardised entries have squares of about 1, which spares a large table a pass in double precision.
    arma::mat diagonal = precision_ == Precision::single
                             ? arma::repmat(arma::sum(loss.hessian_diagonals()), rows_.width(), 1)
                             : rows_.sum_squared_rows(loss.hessian_diagonals(), active);
    diagonal.each_col() += damped_penalty_;
    preconditioner_.use_diagonal(std::move(diagonal));
  }
  // Blocks alone get a few passes to show that they serve.
  const bool tries_blocks = how.groups > 0 && preconditioner_.is_factored() && !needs_groups_;
  const double max_passes = tries_blocks ? 6 : std::clamp(how.price, how.whole ? 10.0 : 100.0, 500.0);
  Step step = conjugate_gradients(loss, active, gradient, residual_share, max_passes);
  if (tries_blocks && !step.accurate) {
    needs_groups_ = true;
    passes_since_factoring_ = HUGE_VAL;
  }
  return step;
}

// In floating-point operations, with reading a number from memory counted as 12.
NewtonSteps::Plan NewtonSteps::plan(std::size_t active, std::size_t functions) const {
  const bool is_sparse = rows_.sparse() != nullptr;
  if (rows_.width() > max_matrix_side ||
      functions * rows_.width() * rows_.width() > room_for_factors(rows_.cells(), is_sparse))
    return {};
  const auto width = static_cast<double>(rows_.width());
  const auto count = static_cast<double>(functions);
  const auto rows = static_cast<double>(active);
  // A listed cell costs as much as several that lie side by side.
  const double row =
      is_sparse ? 4 * static_cast<double>(rows_.cells()) / static_cast<double>(rows_.size()) : width;
  const double pass = (rows + width) * (row + 8) * (4 * count + 12);
  const double side = width * count;
  const bool whole = functions == 1 || (side <= largest_whole_hessian && side * side * side / 3 <= 20 * pass);
  // Enough to estimate a block, or as many as a pass would pay for. A few thousand are best taken whole.
  const double terms =
      is_sparse ? rows : std::max({8 * width, 1.5 * rows / (width + 8), functions == 1 ? 4000.0 : 1000.0});
  const double drawing = 50 * rows * count + count * std::min(rows, terms) * (row + 16) * (row + 16);
  const double joint_side = std::min({std::cbrt(4 * pass), side / 2, double{largest_whole_hessian}});
  const std::size_t groups =
      whole || joint_side < 4 * width ? 0 : static_cast<std::size_t>(joint_side / width);
  const double joining = needs_groups_ ? joint_side * joint_side * joint_side : 0;
  const double factoring = (whole ? side * side * side : count * width * width * width + joining) / 2;
  // Beside a pass, the BLAS is quick on large blocks. On small ones it gains little from single precision.
  const double speed = width >= 256 ? 2.5 : precision_ == Precision::single ? 0.4 : 0.7;
  return {whole, terms, (drawing + factoring) / (speed * pass), groups};
}

void NewtonSteps::factor(const LossAt& loss, Positions active, const Plan& how) {
  if (!hessians_) hessians_.emplace(rows_);
  const Preconditioner::Estimate estimate{*hessians_, loss, damped_penalty_, active, how.terms, precision_};
  how.whole ? preconditioner_.factor_whole(estimate)
            : preconditioner_.factor_blocks(estimate, needs_groups_ ? how.groups : 0);
  passes_since_factoring_ = 0;
}

NewtonSteps::Step NewtonSteps::conjugate_gradients(const LossAt& loss, Positions active,
                                                   const arma::mat& gradient, double residual_share,
                                                   double max_passes) {
  // Keeping each product's values spares the line search a pass, which short rows would not repay.
  const bool keeps_moves = active.size() == rows_.size() && rows_.cells() >= 32 * rows_.size();
  arma::mat moves = detail::large_unfilled(arma::size(keeps_moves ? rows_.size() : 0, gradient.n_cols));
  const auto curve = [&](Positions rows, double* values) {
    for (std::size_t f = 0; keeps_moves && f < moves.n_cols; ++f)
      std::copy_n(values + f * rows.size(), rows.size(), moves.colptr(f) + rows.front());
    loss.apply_hessian(rows, values);
  };
  Step step{.direction = arma::mat(arma::size(gradient)), .moves = detail::large_zeros(arma::size(moves))};
  arma::mat residual = -gradient;
  arma::mat search = preconditioner_.apply(residual);
  double size = arma::dot(residual, search);
  const double goal = residual_share * residual_share * size;
  for (std::size_t pass = 0; static_cast<double>(pass) < max_passes && size > goal; ++pass) {
    arma::mat curved = rows_.sum_changed(search, active, curve, precision_);
    curved += search.each_col() % damped_penalty_;
    if (pass > 0) ++passes_since_factoring_;
    const double length = size / arma::dot(search, curved);
    step.direction += length * search;
    detail::add_scaled(step.moves.memptr(), moves.memptr(), length, moves.n_elem);
    residual -= length * curved;
    const arma::mat preconditioned = preconditioner_.apply(residual);
    const double previous = std::exchange(size, arma::dot(residual, preconditioned));
    search = preconditioned + size / previous * search;
  }
  step.accurate = size <= std::max(goal, 0.0);
  return step;
}

}  // namespace cleave::solvers
