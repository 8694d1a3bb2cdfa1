#include <cleave/conjugate_gradients.hpp>

#include <cmath>
#include <utility>

namespace cleave {

ConjugateGradients::Result ConjugateGradients::solve(const arma::vec& b) const {
  const auto size = [this](const arma::vec& residual) {
    return std::sqrt(arma::dot(residual % units, residual));
  };
  const double whole = size(b);
  Result result{arma::zeros(b.n_elem)};
  arma::vec downhill = b;
  arma::vec direction = rates % downhill;
  double slope = arma::dot(downhill, direction);
  while (size(downhill) > tolerance * whole && result.steps < most_steps) {
    const arma::vec curved = times(direction);
    const double curvature = arma::dot(direction, curved);
    if (!(curvature > 0)) break;
    result.weights += slope / curvature * direction;
    downhill -= slope / curvature * curved;
    const double last_slope = std::exchange(slope, arma::dot(downhill % rates, downhill));
    direction = rates % downhill + slope / last_slope * direction;
    ++result.steps;
    if (on_step) on_step(result.steps, result.weights);
  }
  result.residual_share = whole > 0 ? size(b - times(result.weights)) / whole : 0;
  return result;
}

}  // namespace cleave
