#pragma once

#include <armadillo>

#include <cstdint>
#include <vector>

namespace cleave::solvers {

// Which entries of z an L1 solver should work on. An entry without weight may stay so while no function's
// slope by it exceeds its penalty. Those that break that condition, or nearly do, are the likely next to
// enter.
class Screening {
 public:
  // Entry j's penalty is l1 scales_j. The constant comes last, and has none.
  Screening(const arma::mat& weights, const arma::mat& gradient, const arma::vec& scales, double l1);

  // Whether these rising entries include all that break the condition.
  bool is_covered_by(const arma::uvec& entries) const;
  // Rising: those with a weight, the constant, and as many again of the likeliest others.
  std::vector<std::uint32_t> entries() const;
  bool leaves_some_waiting() const { return breaking_.size() > room(); }

 private:
  std::size_t room() const;

  std::vector<std::uint32_t> used_;
  std::vector<std::uint32_t> breaking_;
  std::vector<std::pair<double, std::uint32_t>> likely_;  // with scale over slope
};

}  // namespace cleave::solvers
