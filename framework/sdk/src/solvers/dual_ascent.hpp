#pragma once

#include "solvers/dual_sweep.hpp"

#include <cleave/padded_rows.hpp>
#include <cleave/random.hpp>
#include <cleave/solution.hpp>

namespace cleave::solvers {

// Minimises c loss + |W|^2 / 2 by sweeps over sparse rows in shuffled order: for one cross-entropy, or for
// several other losses of one rule at once. It takes tens of sweeps while c |x|^2 is near 1, and gives up
// early where it would take many hundreds.
//
// A free bias needs duals that sum to 0, which no change to one row keeps. So the bias is the method of
// multipliers' multiplier: within a sweep it moves as a weight does, and after it by as much again.
class DualAscent {
 public:
  // The design and its rows must outlive the solver.
  DualAscent(const Design& design, const DualRows& rows, std::span<const Loss> losses);

  // Starts from the last solution.
  void ascend(double c, const Stopping& stopping);
  // One that has not converged is still a good start for another solver. It reuses the memory of `to`.
  void read_solution(std::size_t loss, Solution& to) const;

 private:
  std::size_t sweep(double c, std::span<std::uint32_t> order, double* values = nullptr);
  arma::vec gaps_over_goals(double tolerance) const;  // for each loss
  void read_weights(std::size_t function, double* to) const;

  const Design& design_;
  const DualRows& rows_;
  Loss::Rule rule_;
  std::size_t functions_;
  std::size_t stride_;
  // Two classes are a softmax of two functions, whose difference has twice their penalty.
  bool is_pair_;
  arma::mat targets_;
  PaddedRows weights_;
  PaddedRows duals_;
  arma::vec biases_;
  arma::vec dual_sums_;
  double bias_square_ = 0;
  std::vector<std::uint32_t> order_;
  Random random_{0};

  arma::vec criteria_;
  arma::vec gaps_;
  arma::mat values_;
  arma::uvec converged_;
  double passes_ = 0;
};

}  // namespace cleave::solvers
