#include "solvers/dual_ascent.hpp"

#include "solvers/cell_products.hpp"

#include <algorithm>
#include <cmath>

namespace cleave::solvers {
namespace {

// Newton's last step leaves about this share of what it promised, so both solvers end equally near.
constexpr double share_of_tolerance = 1e-2;
constexpr double least_gap_share = 1e-15;

// Whether the gap, falling as it has of late, would reach its goal within a number of passes over the rows.
class Pace {
 public:
  bool suffices(double passes, double gap_over_goal, double limit) {
    constexpr double stretch = 8;
    if (!std::isfinite(gap_over_goal) || passes >= limit) return false;
    if (passes < passes_ + stretch) return true;
    const double left = std::log(gap_over_goal);
    const double fall = (std::exchange(left_, left) - left) / (passes - std::exchange(passes_, passes));
    return left <= fall * (limit - passes);
  }

 private:
  double passes_ = -6;
  double left_ = HUGE_VAL;
};

}  // namespace

DualAscent::DualAscent(const Design& design, const DualRows& rows, std::span<const Loss> losses)
    : design_(design),
      rows_(rows),
      rule_(losses.front().rule),
      functions_(rule_ == Loss::Rule::cross_entropy ? design.sample().classes() : losses.size()),
      stride_(stride_for(functions_)),
      is_pair_(rule_ == Loss::Rule::cross_entropy && functions_ == 2),
      targets_(stride_, design.sample().classes()),
      weights_(1, stride_ * rows.shared_entries.size()),
      duals_(1, stride_ * rows.rows.size()),
      biases_(stride_),
      dual_sums_(stride_),
      order_(design.rows().all().begin(), design.rows().all().end()) {
  if (rule_ == Loss::Rule::cross_entropy) {
    const arma::vec logs = arma::log(design.sample().class_counts());
    targets_.eye();
    biases_.fill(-1e30);  // the padding has no probability
    biases_.head(functions_) = logs - arma::mean(logs);
    return;
  }
  for (std::size_t f = 0; f < functions_; ++f) {
    targets_.row(f) = losses[f].class_targets.t();
    biases_[f] = losses[f].best_constants[0];
  }
}

std::size_t DualAscent::sweep(double c, std::span<std::uint32_t> order, double* values) {
  criteria_.zeros(stride_);
  gaps_.zeros(stride_);
  const arma::vec before = biases_;
  const std::size_t pulling =
      sweep_rows({rows_, rule_, c, stride_, bias_square_, targets_.memptr(), weights_[0], duals_[0],
                  biases_.memptr(), criteria_.memptr(), gaps_.memptr(), values},
                 order);
  dual_sums_ += (biases_ - before) / bias_square_;
  // A bias that is still on the move may have many such steps to go.
  gaps_ += 100 * bias_square_ * arma::square(dual_sums_);
  if (values == nullptr) biases_ += bias_square_ * dual_sums_;
  passes_ += static_cast<double>(order.size()) / static_cast<double>(order_.size());
  return pulling;
}

arma::vec DualAscent::gaps_over_goals(double tolerance) const {
  const double share = std::max(share_of_tolerance * tolerance, least_gap_share);
  if (rule_ == Loss::Rule::cross_entropy)
    return arma::vec{arma::accu(gaps_) / (share * std::abs(arma::accu(criteria_)))};
  return gaps_.head(functions_) / (share * arma::abs(criteria_.head(functions_)) + 1e-300);
}

void DualAscent::ascend(double c, const Stopping& stopping) {
  if (is_pair_) c /= 2;
  // A small part of a typical row's curvature: enough to settle the bias in each sweep, and to slow it
  // little.
  const auto rows = static_cast<double>(order_.size());
  double lengths = 0;
  for (const DualRows::Row& row : rows_.rows) lengths += row.length;
  bias_square_ =
      std::clamp(30 / rows, 0.02, 1.0) * (lengths / rows + rows / (c * design_.sample().total_weight()));

  passes_ = 0;
  values_.set_size(stride_, order_.size());
  const auto limit = static_cast<double>(stopping.iterations);
  for (Pace pace;;) {
    random_.shuffle(order_);
    std::size_t pulling = sweep(c, order_);
    const double worst = gaps_over_goals(stopping.tolerance).max();
    const bool goes_on = pace.suffices(passes_, worst, limit);
    if (worst <= 1 || !goes_on) {
      sweep(c, order_, values_.memptr());
      converged_ = gaps_over_goals(stopping.tolerance) <= 1;
      if (arma::all(converged_) || !goes_on) return;
    }
    // Rows beyond the margin mostly stay there, and are left out for a while.
    for (std::size_t visits = pulling;
         5 * pulling < 4 * order_.size() && pulling > 0 && visits < 3 * order_.size();
         visits += std::max(pulling, order_.size() / 8)) {
      const std::span<std::uint32_t> some(order_.data(), pulling);
      random_.shuffle(some);
      pulling = sweep(c, some);
    }
  }
}

void DualAscent::read_weights(std::size_t function, double* to) const {
  const arma::vec& scales = design_.scales();
  std::fill_n(to, scales.n_elem, 0.0);
  for (std::size_t j = 0; j < rows_.shared_entries.size(); ++j)
    to[rows_.shared_entries[j]] = weights_[0][j * stride_ + function];
  for (const DualRows::OwnCell& cell : rows_.own_cells)
    to[cell.entry] = cell.value * duals_[0][cell.row * stride_ + function];
  std::transform(to, to + scales.n_elem, scales.begin(), to, std::divides());
  to[scales.n_elem] = biases_[function];
}

void DualAscent::read_solution(std::size_t loss, Solution& to) const {
  const arma::span own =
      rule_ == Loss::Rule::cross_entropy ? arma::span(0, functions_ - 1) : arma::span(loss);
  to.criterion = arma::accu(criteria_(own));
  to.iterations = static_cast<std::size_t>(std::max(passes_ - 1, 1.0));
  to.converged = converged_[loss] != 0;
  to.values = values_.rows(own).t();
  to.weights.set_size(design_.rows().width(), to.values.n_cols);
  for (std::size_t f = 0; f < to.weights.n_cols; ++f) read_weights(own.a + f, to.weights.colptr(f));
  if (!is_pair_) return;
  to.weights = arma::diff(to.weights, 1, 1);
  to.values = arma::diff(to.values, 1, 1);
  to.criterion *= 2;
}

}  // namespace cleave::solvers
