#pragma once

#include <cleave/loss.hpp>

namespace cleave::solvers {

// The Hessian of a loss by the weights, which is a sum of terms h z z'. Of many terms it draws about `terms`
// for each function, the weightier ones more surely, and makes them heavier to leave the sum unbiased. The
// draws are seeded, and the estimate is never indefinite.
class Hessians {
 public:
  explicit Hessians(const RowOperator& rows);

  // Whether `whole` would take every term.
  static bool is_exact(std::size_t active_rows, std::size_t functions, double terms);

  // By all the weights, one function's after another's.
  arma::mat whole(const LossAt& loss, Positions active, double terms, Precision precision) const;
  // Each function's own block, handed to `take` with the function's number, from any thread.
  void blocks(const LossAt& loss, Positions active, double terms, Precision precision,
              const std::function<void(std::size_t, arma::mat)>& take) const;

 private:
  double chance_per_curvature(const arma::vec& curvatures, double terms, bool exact) const;

  const RowOperator& rows_;
  arma::vec sizes_;  // a long row matters more than its curvature says, as does one that has a rare feature
  arma::vec capped_sizes_;  // an outlier is sure to be drawn, and must not crowd out the others
};

}  // namespace cleave::solvers
