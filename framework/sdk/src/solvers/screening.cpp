#include "solvers/screening.hpp"

#include "solvers/l1_quadratic.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::solvers {

namespace {

// Raises each entry to the size of one function's slope, or to infinity where that function has a weight.
CLEAVE_VECTORIZED void keep_steeper(const double* weights, const double* slopes, std::size_t count,
                                    double* __restrict steepest) {
  for (std::size_t j = 0; j < count; ++j) {
    const double size = std::abs(slopes[j]);
    const double slope = weights[j] != 0 ? HUGE_VAL : size;
    steepest[j] = slope > steepest[j] ? slope : steepest[j];
  }
}

}  // namespace

Screening::Screening(const arma::mat& weights, const arma::mat& gradient, const arma::vec& scales,
                     double l1) {
  const auto constant = static_cast<std::uint32_t>(scales.n_elem);
  arma::vec steepest(constant);
  for (std::size_t f = 0; f < weights.n_cols; ++f)
    keep_steeper(weights.colptr(f), gradient.colptr(f), constant, steepest.memptr());
  const double nearly = 0.8 * l1;
  const double* const slopes = steepest.memptr();
  const double* const scale = scales.memptr();
  for (std::uint32_t j = 0; j < constant; ++j) {
    if (slopes[j] <= nearly * scale[j]) continue;
    if (slopes[j] == HUGE_VAL) {
      used_.push_back(j);
      continue;
    }
    likely_.emplace_back(scale[j] / slopes[j], j);
    if (slopes[j] > (1 + slope_slack) * l1 * scale[j]) breaking_.push_back(j);
  }
  used_.push_back(constant);
}

std::size_t Screening::room() const { return std::max<std::size_t>(used_.size(), 32); }

bool Screening::is_covered_by(const arma::uvec& entries) const {
  return std::includes(entries.begin(), entries.end(), breaking_.begin(), breaking_.end());
}

std::vector<std::uint32_t> Screening::entries() const {
  std::vector<std::pair<double, std::uint32_t>> likeliest(std::min(room(), likely_.size()));
  std::partial_sort_copy(likely_.begin(), likely_.end(), likeliest.begin(), likeliest.end());
  std::vector<std::uint32_t> chosen = used_;
  for (const auto& entry : likeliest) chosen.push_back(entry.second);
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace cleave::solvers
