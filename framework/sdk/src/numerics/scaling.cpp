#include <cleave/scaling.hpp>

#include <cmath>

namespace cleave {

Affine standardizing_map(const Sample& sample) {
  const double rows = sample.total_weight();
  arma::vec scale = sample.total_squares();
  for (double& entry : scale) entry = entry > 0 ? 1 / std::sqrt(entry / rows) : 0;
  return Affine::diagonal(std::move(scale), sample.mean());
}

}  // namespace cleave
