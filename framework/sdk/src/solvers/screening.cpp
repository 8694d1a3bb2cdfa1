#include "solvers/screening.hpp"

#include "solvers/l1_quadratic.hpp"

#include <algorithm>
#include <cmath>

namespace cleave::solvers {

Screening::Screening(const arma::mat& weights, const arma::mat& gradient, const arma::vec& l1) {
  constexpr double nearly = 0.8;
  const auto constant = static_cast<std::uint32_t>(weights.n_rows - 1);
  for (std::uint32_t j = 0; j < constant; ++j) {
    double slope = 0;
    bool used = false;
    for (std::size_t f = 0; f < weights.n_cols; ++f) {
      slope = std::max(slope, std::abs(gradient.at(j, f)));
      used = used || weights.at(j, f) != 0;
    }
    if (used) {
      used_.push_back(j);
    } else if (slope > nearly * l1[j]) {
      likely_.emplace_back(l1[j] / slope, j);
      if (slope > (1 + slope_slack) * l1[j]) breaking_.push_back(j);
    }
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
