#include "descent.hpp"

namespace cleave::least_squares {
namespace {

// `rates` multiplies the gradient, feature by feature. `units` does the same for the test of convergence.
Descent descend_at(const arma::mat& a, const arma::vec& b, const arma::vec& rates, const arma::vec& units,
                   const DescentStep& on_step) {
  const auto size = [&](const arma::vec& gradient) { return arma::dot(gradient % units, gradient); };
  const double goal = 1e-22 * size(b);
  Descent descent{arma::zeros(b.n_elem)};
  arma::vec downhill = b;
  arma::vec direction = rates % downhill;
  double slope = arma::dot(downhill, direction);
  while (size(downhill) > goal && descent.iterations < 1000 + 20 * b.n_elem) {
    const arma::vec curved = a * direction;
    const double curvature = arma::dot(direction, curved);
    if (!(curvature > 0)) break;
    descent.weights += slope / curvature * direction;
    downhill -= slope / curvature * curved;
    const double last_slope = std::exchange(slope, arma::dot(downhill % rates, downhill));
    direction = rates % downhill + slope / last_slope * direction;
    on_step(++descent.iterations, descent.weights);
  }
  descent.converged = size(b - a * descent.weights) <= 1e4 * goal;
  return descent;
}

}  // namespace

Descent descend(const arma::mat& a, const arma::vec& b, const DescentStep& on_step) {
  arma::vec units = a.diag();
  for (double& unit : units) unit = unit > 0 ? 1 / unit : 0;
  // One rate for all features leads to the shortest solution. Wildly different units need one each.
  Descent descent = descend_at(a, b, arma::sign(units), units, on_step);
  return descent.converged ? descent : descend_at(a, b, units, units, on_step);
}

}  // namespace cleave::least_squares
