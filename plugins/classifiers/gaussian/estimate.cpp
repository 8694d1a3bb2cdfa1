#include "estimate.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::gaussian {
namespace {

// One class's rows about their mean.
struct ClassRows {
  const Sample& sample;
  ClassId k;
  std::span<const std::uint32_t> positions;

  double count() const { return sample.class_counts()[k]; }
  double weight(std::size_t i) const { return sample.weights()[positions[i]]; }
  arma::vec mean() const { return sample.class_means().col(static_cast<std::size_t>(k)); }

  // Each times the root of its weight.
  arma::mat residuals(std::size_t first, std::size_t most) const {
    const auto taken = positions.subspan(first, std::min(most, positions.size() - first));
    arma::mat rows(sample.features(), taken.size(), arma::fill::none);
    sample.gather(taken, rows.memptr());
    rows.each_col() -= mean();
    for (std::size_t i = 0; sample.is_weighted() && i < rows.n_cols; ++i)
      rows.col(i) *= std::sqrt(weight(first + i));
    return rows;
  }
};

// The covariance is (1 - amount) S_k / N_k + diag(added).
struct Shrunk {
  double amount;
  arma::vec added;
};

arma::vec inverse_roots(arma::vec variances) {
  for (double& entry : variances) entry = entry > 0 ? 1 / std::sqrt(entry) : 0;
  return variances;
}

// What `auto` divides each feature's square by: its variance within all the classes, as for `fisher`.
arma::vec pooled_variances(const Sample& sample) {
  arma::vec variances = sample.within_squares() / sample.total_weight();
  variances(arma::find(sample.total_squares() == 0)).zeros();
  return variances;
}

// Ledoit and Wolf's shrinkage of the covariance S of the residuals z, each divided by sqrt(variances),
// towards mu I. `products` is Z Z' or Z'Z.
Shrunk ledoit_wolf(const ClassRows& rows, const arma::vec& variances, const arma::mat& products) {
  const arma::vec scales = inverse_roots(variances);
  double fourth_powers = 0;
  const std::size_t block = 1 + 32768 / scales.n_elem;
  for (std::size_t first = 0; first < rows.positions.size(); first += block) {
    const arma::mat z = rows.residuals(first, block).each_col() % scales;
    const arma::rowvec lengths = arma::sum(arma::square(z), 0);
    for (std::size_t i = 0; i < z.n_cols; ++i)
      fourth_powers += lengths[i] * lengths[i] / rows.weight(first + i);
  }
  const double n = rows.count();
  const double varying = std::max(1.0, static_cast<double>(arma::accu(variances > 0)));
  const double trace = arma::trace(products) / n;
  const double amount =
      ledoit_wolf_amount(fourth_powers / n, arma::dot(products, products) / (n * n), trace, n, varying);
  return {amount, amount * trace / varying * variances};
}

// A constant feature's value counts for nothing, but the variance that shrinking gave it is in the
// determinant.
double log_determinant_of_constants(const Sample& sample, double variance) {
  return variance > 0 ? static_cast<double>(arma::accu(sample.total_squares() == 0)) * std::log(variance) : 0;
}

// Whether classes have next to no spread in some feature, beside the distances between them.
bool has_separator(const Sample& sample) {
  return arma::any(sample.within_squares() < 1e-11 * sample.total_squares());
}

// With constant features set apart. Nothing if the covariance is singular in its own scale.
std::optional<Cholesky> factor_definite(arma::mat covariance, const Sample& sample) {
  if (has_separator(sample)) return std::nullopt;
  for (const arma::uword j : arma::uvec(arma::find(sample.total_squares() == 0))) {
    covariance.col(j).zeros();
    covariance.row(j).zeros();
    covariance.at(j, j) = 1;
  }
  const arma::vec variances = covariance.diag();
  return Cholesky::of(std::move(covariance), variances);
}

arma::mat whitening(const Cholesky& factor, const Sample& sample) {
  arma::mat directions = factor.whitening();
  directions.rows(arma::find(sample.total_squares() == 0)).zeros();
  return directions;
}

FittedGaussian fit_full(const ClassRows& rows, const Shrinkage& shrinkage) {
  const Sample& sample = rows.sample;
  const arma::mat& own = sample.class_scatter(rows.k);
  arma::mat blended;
  double amount = shrinkage.amount;
  if (shrinkage.automatic) {
    const arma::vec variances = pooled_variances(sample);
    const arma::vec scales = inverse_roots(variances);
    const Shrunk shrunk = ledoit_wolf(rows, variances, own % (scales * scales.t()));
    amount = shrunk.amount;
    blended = (1 - amount) * own;
    blended.diag() += rows.count() * shrunk.added;
  }
  const arma::mat& scatter = shrinkage.automatic ? blended : own;
  const std::size_t features = sample.features();
  const bool is_changed = shrinkage.automatic && amount > 0;
  // Ledoit and Wolf's target is the class's own size, beside which no other class's spread matters.
  if (const auto factor = is_changed ? factor_definite(scatter / rows.count(), sample) : std::nullopt)
    return {{rows.mean(), whitening(*factor, sample), {}, -factor->log_determinant() / 2}, amount, false};
  const Covariance covariance = shrunk_covariance(scatter, rows.count(), shrinkage.amount, sample, features,
                                                  is_changed ? std::nullopt : std::optional(rows.k));
  const double added = shrinkage.amount * arma::trace(scatter) / rows.count() / static_cast<double>(features);
  const double log_determinant =
      covariance.factor.log_determinant() + log_determinant_of_constants(sample, added);
  return {{rows.mean(), whitening(covariance.factor, sample), {}, -log_determinant / 2},
          amount,
          covariance.singular};
}

Shrunk shrink_residuals(const ClassRows& rows, const arma::mat& residuals, const Shrinkage& shrinkage) {
  if (shrinkage.automatic) {
    const arma::vec variances = pooled_variances(rows.sample);
    const arma::mat z = residuals.each_col() % inverse_roots(variances);
    return ledoit_wolf(rows, variances, z.t() * z);
  }
  const double mean_variance =
      arma::dot(residuals, residuals) / rows.count() / static_cast<double>(residuals.n_rows);
  return {shrinkage.amount, arma::vec(residuals.n_rows, arma::fill::value(shrinkage.amount * mean_variance))};
}

// Woodbury's identity: for the covariance T + V V' with T diagonal, U = T^-1/2 V and L L' = I + U'U, the
// inverse is T^-1 - A'A with A = L^-1 U' T^-1/2, and the determinant is det T det(L L').
FittedGaussian fit_low_rank(const ClassRows& rows, const Shrinkage& shrinkage) {
  arma::mat u = rows.residuals(0, rows.positions.size());
  Shrunk shrunk = shrink_residuals(rows, u, shrinkage);
  const double of_constants =
      shrinkage.automatic ? 0 : log_determinant_of_constants(rows.sample, shrunk.added(0));
  const arma::vec least = 1e-9 / rows.sample.total_weight() * rows.sample.total_squares();
  // An outlier in another class does not make this one singular.
  const arma::vec own = arma::sum(arma::square(u), 1) / rows.count();
  const bool singular = has_separator(rows.sample) ? arma::any(shrunk.added < 1e-3 * least)
                                                   : arma::any(least > 0 && shrunk.added <= 1e-12 * own);
  if (singular) shrunk.added += least;
  shrunk.added(arma::find(least == 0)).zeros();

  const arma::vec roots = inverse_roots(shrunk.added);
  u.each_col() %= std::sqrt((1 - shrunk.amount) / rows.count()) * roots;
  arma::mat core = u.t() * u;
  core.diag() += 1;
  const auto factor = Cholesky::of(std::move(core), arma::ones(u.n_cols));
  if (!factor) throw std::runtime_error("a class's covariance is too near singular; set `shrinkage`");
  u.each_col() %= roots;
  const arma::vec variances = arma::nonzeros(shrunk.added);
  const double log_determinant = arma::accu(arma::log(variances)) + factor->log_determinant() + of_constants;
  return {{rows.mean(), factor->whiten(u.t()).t(), arma::square(roots), -log_determinant / 2},
          shrunk.amount,
          singular};
}

}  // namespace

bool has_low_rank_form(std::size_t class_rows, std::size_t rows, std::size_t features) {
  return features > rows || features > 4 * class_rows;
}

FittedGaussian fit_gaussian(const Sample& sample, ClassId k, std::span<const std::uint32_t> positions,
                            const Shrinkage& shrinkage) {
  const ClassRows rows{sample, k, positions};
  return has_low_rank_form(positions.size(), sample.size(), sample.features()) ? fit_low_rank(rows, shrinkage)
                                                                               : fit_full(rows, shrinkage);
}

}  // namespace cleave::gaussian
