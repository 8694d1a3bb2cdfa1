#include "numerics/covariance_factor.hpp"

#include "numerics/conditioning.hpp"
#include "numerics/large_matrix.hpp"
#include "numerics/loops.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::detail {
namespace {

// The covariance is weight * scatter + target * I.
struct Blend {
  double weight;
  double target;
};

// In the lower triangle, with `vanishing_share` of the variances added, and constant features set apart.
arma::mat covariance_matrix(const arma::mat& scatter, const Blend& blend, double vanishing_share,
                            const arma::vec& variances) {
  const std::size_t side = scatter.n_rows;
  arma::mat matrix = large_zeros(arma::size(scatter));
  for (std::size_t j = 0; j < side; ++j) {
    if (variances[j] > 0) {
      add_scaled(matrix.colptr(j) + j, scatter.colptr(j) + j, blend.weight, side - j);
      matrix.at(j, j) += blend.target + vanishing_share * variances[j];
    } else {
      matrix.row(j).zeros();
      matrix.at(j, j) = 1;
    }
  }
  return matrix;
}

// Whether the added diagonal, and not the data, accounts for a class's distance from the centre.
bool diagonal_decides(const Cholesky& factor, const arma::vec& variances, const Sample& sample) {
  const arma::mat means = sample.centred_means();
  const arma::mat weights = factor.solve(means);
  const arma::vec sizes = arma::sum(arma::square(weights), 1);
  return vanishing * arma::dot(sizes, variances) > 1e-3 * arma::accu(means % weights);
}

// 0 for each feature that has no spread of its own here, or next to none within the classes; else 1.
arma::vec spreading_features(const Spread& spread, const arma::mat& scatter, double rows) {
  const Sample& sample = spread.sample;
  const arma::vec total = sample.total_squares();
  const arma::vec within = spread.of_class == no_class ? arma::vec(scatter.diag()) : sample.within_squares();
  const arma::vec rounding = rows * arma::square(least_real_spread * magnitudes(sample));
  return arma::conv_to<arma::vec>::from((total > 0) % (within > 1e-11 * total) % (scatter.diag() > rounding));
}

// Whether the vanishing diagonal in `factor` makes up more than 1% of the spread in a direction that has
// some.
bool swamps_a_direction(const Cholesky& factor, const Blend& blend, const Spread& spread,
                        const arma::vec& spreading, const arma::vec& variances) {
  const arma::uvec small = arma::find(spreading % (arma::square(factor.lower().diag()) < 1e-3 * variances));
  arma::mat suspects(factor.size(), small.n_elem, arma::fill::zeros);
  for (std::size_t i = 0; i < small.n_elem; ++i) suspects.at(small[i], i) = 1;
  suspects = factor.unwhiten(std::move(suspects));
  const arma::vec added = vanishing * variances % spreading;
  suspects = arma::mat(suspects.cols(arma::find(added.t() * arma::square(suspects) > 0.01)));
  // With no such feature either, it is not known why the matrix looked singular.
  if (suspects.is_empty()) return arma::all(spreading == arma::sign(variances));

  // Each step keeps the directions that the diagonal makes up, and shrinks the others.
  arma::vec probe = mix(suspects, magnitudes(spread.sample));
  for (int step = 0; step < 2; ++step) probe = spreading % factor.solve(added % probe);
  const auto solve = [&](const arma::vec& right) {
    return arma::vec(spreading % factor.solve(blend.weight * (spreading % right)));
  };
  return !rows_confirm(spread, {arma::find(spreading), suspects.n_cols, std::move(probe), solve});
}

// The same limit from the root of the rows, where the vanishing term is added in the null space alone.
Covariance covariance_from_rows(const Spread& spread, const Blend& blend, const arma::vec& spreading,
                                const arma::vec& variances) {
  arma::vec diagonal(variances.n_elem, arma::fill::value(blend.target));
  diagonal(arma::find(variances == 0)).ones();
  arma::mat root = spread.root();
  root.each_row() %= std::sqrt(blend.weight) * spreading.t();
  if (diagonal.max() > 0) root = arma::join_cols(root, arma::mat(arma::diagmat(arma::sqrt(diagonal))));

  const arma::vec size = magnitudes(spread.sample);
  const RankedRoot ranked(root, size);
  if (ranked.null.is_empty()) return {.factor = Cholesky::of_root(std::move(root)), .needed_rows = true};

  const arma::mat means = spread.sample.centred_means().each_col() / size;
  const bool decisive =
      arma::abs(means.t() * arma::mat(arma::normalise(ranked.null))).max() > 10 * least_real_spread;
  // Where it decides, it must vanish beside the least real spread too.
  double share = vanishing;
  for (std::size_t i = 0; decisive && i < ranked.pivoted.rank(); ++i) {
    const arma::uword j = ranked.pivoted.order[i];
    if (variances[j] > 0)
      share = std::min(share, 1e-6 * std::pow(ranked.pivoted.lower.at(i, i) * size[j], 2) / variances[j]);
  }
  const arma::vec deviations = arma::sqrt(variances);
  arma::mat null;
  arma::mat unused;
  if (!arma::qr_econ(null, unused, arma::mat(ranked.null.each_col() % (deviations / size))))
    throw std::runtime_error("the covariance matrix cannot be factored");
  null.each_col() %= std::sqrt(std::max(share, 1e-24)) * deviations;
  return {.factor = Cholesky::of_root(arma::join_cols(root, null.t())),
          .singular = true,
          .decisive = decisive,
          .needed_rows = true};
}

}  // namespace

Covariance factor_covariance(const arma::mat& scatter, double rows, double amount, const Sample& sample,
                             const FeatureScales& scales, std::optional<ClassId> of_class) {
  const arma::vec& variances = scales.variances;
  const Blend blend{(1 - amount) / rows,
                    amount * arma::trace(scatter) / rows / static_cast<double>(scales.original_count)};
  // Shrinking makes the matrix definite whatever the spread between classes, unless it has none itself.
  const bool is_shrunk = amount > 0 && arma::any(scatter.diag() > 1e-14 * rows * variances && variances > 0);
  const arma::vec reference =
      is_shrunk ? arma::vec((blend.weight * scatter.diag() + blend.target) % arma::sign(variances))
                : variances;
  if (auto factor = resolved_factor(covariance_matrix(scatter, blend, 0, variances), reference))
    return {std::move(*factor), amount};

  auto factor =
      Cholesky::of(covariance_matrix(scatter, blend, vanishing, variances), arma::zeros(scatter.n_rows));
  if (!factor) throw std::runtime_error("the covariance matrix cannot be factored");
  if (of_class) {
    const Spread spread{sample, *of_class};
    const arma::vec spreading = spreading_features(spread, scatter, rows);
    if (swamps_a_direction(*factor, blend, spread, spreading, variances)) {
      Covariance covariance = covariance_from_rows(spread, blend, spreading, variances);
      covariance.shrinkage = amount;
      return covariance;
    }
  }
  const bool decisive = diagonal_decides(*factor, variances, sample);
  return {std::move(*factor), amount, true, decisive};
}

}  // namespace cleave::detail
