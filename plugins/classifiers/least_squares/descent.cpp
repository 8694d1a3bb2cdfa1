#include "descent.hpp"

#include <cleave/conjugate_gradients.hpp>

namespace cleave::least_squares {

Descent descend(const arma::mat& a, const arma::vec& b, const DescentStep& on_step) {
  constexpr double tolerance = 1e-11;
  arma::vec units = a.diag();
  for (double& unit : units) unit = unit > 0 ? 1 / unit : 0;
  const auto at_rates = [&](const arma::vec& rates) {
    const ConjugateGradients solver{[&a](const arma::vec& w) { return arma::vec(a * w); },
                                    rates,
                                    units,
                                    tolerance,
                                    1000 + 20 * b.n_elem,
                                    on_step};
    const ConjugateGradients::Result result = solver.solve(b);
    return Descent{result.weights, result.steps, result.residual_share <= 100 * tolerance};
  };
  // One rate for all features leads to the shortest solution. Wildly different units need one each.
  Descent descent = at_rates(arma::sign(units));
  return descent.converged ? descent : at_rates(units);
}

}  // namespace cleave::least_squares
