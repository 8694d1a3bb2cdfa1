#pragma once

// Two ways to the x that minimises  g'(x - x0) + (x - x0)' H (x - x0) / 2 + sum of l1_j |x_j|.

#include <armadillo>

#include <functional>
#include <vector>

namespace cleave::solvers {

// Exactly, for a matrix H. It keeps the Cholesky factor of H among the entries that are not 0, solves for
// those with their signs held, drops each that reaches 0 on the way, and admits those whose slope exceeds
// their penalty. Unlike coordinate descent, it is not slowed by correlated features.
class ActiveSet {
 public:
  explicit ActiveSet(arma::mat hessian);

  arma::vec minimize(const arma::vec& gradient, const arma::vec& start, const arma::vec& l1);

 private:
  void admit(const arma::uvec& entries);
  void drop(std::size_t place);
  void solve_with_signs(const arma::vec& slopes, const arma::vec& signs, const arma::vec& l1, arma::vec& x);

  arma::mat hessian_;
  arma::mat factor_;  // lower, in the leading square
  std::vector<arma::uword> active_;
};

// Roughly, from products with H and its diagonal: accelerated proximal gradients (Beck and Teboulle),
// restarted whenever the momentum points uphill (O'Donoghue and Candes).
arma::vec minimize_by_products(const std::function<arma::vec(const arma::vec&)>& multiply,
                               const arma::vec& diagonal, const arma::vec& gradient, const arma::vec& start,
                               const arma::vec& l1);

// A slope within this share of its penalty counts as no steeper, so that rounding admits no feature.
inline constexpr double slope_slack = 1e-9;

}  // namespace cleave::solvers
