#include "trace_criteria.hpp"

#include "eigen.hpp"

#include <cmath>

namespace cleave::projections {

TraceCriteria::TraceCriteria(arma::mat between_factor, arma::mat within, arma::mat constraint)
    : between_factor_(std::move(between_factor)),
      within_(std::move(within)),
      constraint_(std::move(constraint)) {
  if (!constraint_.is_empty()) metric_ = factor_of(constraint_);
}

double TraceCriteria::between(const arma::mat& directions) const {
  const arma::mat means = between_factor_.t() * directions;
  return arma::dot(means, means);
}

double TraceCriteria::within(const arma::mat& directions) const {
  const arma::mat product = within_ * directions;
  return arma::dot(directions, product);
}

arma::mat TraceCriteria::widest_margin(double weight, std::size_t count) const {
  arma::mat margin = between_factor_ * between_factor_.t();
  margin -= weight * within_;
  return arma::normalise(leading_eigenpairs(std::move(margin), count, metric_).vectors);
}

Cholesky TraceCriteria::total_factor() const {
  arma::mat total = between_factor_ * between_factor_.t();
  total += within_;
  return factor_of(std::move(total));
}

TraceCriteria::Uncorrelated TraceCriteria::uncorrelated() const {
  arma::mat vectors = eigenpairs_of_factor(between_factor_, total_factor()).vectors;
  std::size_t nullity = 0;
  while (nullity < vectors.n_cols && within(vectors.col(nullity)) < 1e-10) ++nullity;
  if (nullity > 0) vectors.head_cols(nullity) = best_in_null_space(vectors.head_cols(nullity), nullity);
  return {arma::normalise(vectors), nullity};
}

arma::mat TraceCriteria::best_in_null_space(const arma::mat& spanning, std::size_t count) const {
  const arma::mat z = orthonormal_basis(spanning);
  const arma::mat means = z.t() * between_factor_;
  std::optional<Cholesky> metric;
  if (metric_) metric = factor_of(z.t() * arma::mat(constraint_ * z));
  return arma::normalise(z * leading_eigenpairs(means * means.t(), count, metric).vectors);
}

// Each step costs a whole eigenproblem, so a large problem starts from its optimum within a small subspace.
// The best directions lie near the span of B, S_t^-1 B, S_t^-2 B and so on.
double TraceCriteria::first_weight(const arma::mat& start) const {
  constexpr std::size_t powers = 6;
  if (4 * powers * between_factor_.n_cols > within_.n_rows) return ratio(orthonormal_basis(start));
  const Cholesky total = total_factor();
  arma::mat block = orthonormal_basis(between_factor_);
  arma::mat basis = block;
  for (std::size_t power = 1; power < powers; ++power) {
    basis = orthonormal_basis(arma::join_rows(basis, total.solve(block)));
    block = basis.tail_cols(block.n_cols);
  }
  const TraceCriteria small(basis.t() * between_factor_, basis.t() * arma::mat(within_ * basis));
  return small.ratio(small.best_ratio(basis.t() * start).directions);
}

TraceCriteria::Best TraceCriteria::best_ratio(const arma::mat& start, const Step& after_step) const {
  constexpr int max_steps = 100;
  Best best;
  double weight = first_weight(start);
  for (int step = 0; step < max_steps && !best.settled; ++step) {
    best.directions = widest_margin(weight, start.n_cols);
    const double previous = std::exchange(weight, ratio(best.directions));
    best.settled = std::abs(weight - previous) <= 1e-9 * weight;
    if (after_step) after_step(best.directions, weight);
  }
  return best;
}

}  // namespace cleave::projections
