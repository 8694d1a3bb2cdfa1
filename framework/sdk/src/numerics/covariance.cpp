#include "numerics/loops.hpp"

#include <cleave/covariance.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave {
namespace {

// The multiple of diag(S_t / N) that stands for the limit of adding ever less of it.
constexpr double vanishing = 1e-9;

// What is known of the features of a covariance, which inside a span are not the original ones.
struct FeatureScales {
  arma::vec variances;  // diag(S_t / N), and 0 for a constant feature
  std::size_t original_count;
};

// (1 - a) scatter / rows + diagonal, in the lower triangle, with constant features set apart.
arma::mat covariance_matrix(const arma::mat& scatter, double weight, const arma::vec& diagonal,
                            const arma::vec& variances) {
  const std::size_t side = scatter.n_rows;
  arma::mat matrix(side, side, arma::fill::zeros);
  for (std::size_t j = 0; j < side; ++j) {
    if (variances[j] > 0) {
      detail::add_scaled(matrix.colptr(j) + j, scatter.colptr(j) + j, weight, side - j);
      matrix.at(j, j) += diagonal[j];
    } else {
      matrix.row(j).zeros();
      matrix.at(j, j) = 1;
    }
  }
  return matrix;
}

// Whether the added diagonal, and not the data, accounts for a class's distance from the centre.
bool diagonal_decides(const Cholesky& factor, const arma::vec& added, const Sample& sample) {
  const arma::mat means = sample.centred_means();
  const arma::mat weights = factor.solve(means);
  const arma::vec sizes = arma::sum(arma::square(weights), 1);
  return arma::dot(sizes, added) > 1e-3 * arma::accu(means % weights);
}

Covariance factor_covariance(const arma::mat& scatter, double rows, double amount, const Sample& sample,
                             const FeatureScales& scales) {
  const double weight = (1 - amount) / rows;
  const double target = amount * arma::trace(scatter) / rows / static_cast<double>(scales.original_count);
  arma::vec diagonal(scatter.n_rows, arma::fill::value(target));
  // Shrinking makes the matrix definite whatever the spread between classes, unless it has none itself.
  const bool is_shrunk =
      amount > 0 && arma::any(scatter.diag() > 1e-14 * rows * scales.variances && scales.variances > 0);
  const arma::vec reference =
      is_shrunk ? arma::vec((weight * scatter.diag() + target) % arma::sign(scales.variances))
                : scales.variances;
  if (auto factor = Cholesky::of(covariance_matrix(scatter, weight, diagonal, scales.variances), reference)) {
    return {std::move(*factor), amount};
  }
  const arma::vec added = vanishing * scales.variances;
  diagonal += added;
  auto factor = Cholesky::of(covariance_matrix(scatter, weight, diagonal, scales.variances),
                             arma::zeros(scatter.n_rows));
  if (!factor) throw std::runtime_error("the covariance matrix cannot be factored");
  const bool decisive = diagonal_decides(*factor, added, sample);
  return {std::move(*factor), amount, true, decisive};
}

// Ledoit and Wolf (2004), with residuals r and Sigma = sum of r r' / N:
//   a = min(1, (mean |r|^4 - |Sigma|^2) / N / |Sigma - (tr Sigma / d) I|^2), in Frobenius norms.
double ledoit_wolf_amount(const Sample& sample, std::size_t features) {
  const auto rows = static_cast<double>(sample.size());
  const arma::mat& scatter = sample.within_scatter();
  const arma::mat& means = sample.class_means();
  const std::vector<ClassId>& labels = sample.labels();
  double fourth_powers = 0;
  arma::vec residual(sample.features());
  sample.for_each_block([&](const arma::mat& block, std::size_t first) {
    for (std::size_t i = 0; i < block.n_cols; ++i) {
      detail::subtract_centre(block.colptr(i), means.colptr(labels[first + i]), block.n_rows, 1,
                              residual.memptr());
      fourth_powers += std::pow(arma::dot(residual, residual), 2);
    }
  });
  const double square_norm = arma::dot(scatter, scatter) / (rows * rows);
  const double distance =
      square_norm - std::pow(arma::trace(scatter) / rows, 2) / static_cast<double>(features);
  if (!(distance > 1e-14 * square_norm)) return 0;
  return std::clamp((fourth_powers / rows - square_norm) / rows / distance, 0.0, 1.0);
}

using CovarianceFit = std::function<ModelPtr(const Sample&, const Covariance&)>;

// `unit_variances` says that the features were standardised, so diag(S_t / N) is I in any rotation of them.
ModelPtr fit_covariance(const Sample& sample, const Shrinkage& shrinkage, bool unit_variances,
                        bool known_decisive, const CovarianceFit& fit) {
  const std::optional<RowSpan> span = sample.is_wide() ? std::optional(sample.span()) : std::nullopt;
  const Sample& fitted = span ? span->sample() : sample;
  const auto rows = static_cast<double>(sample.size());
  const arma::mat& scatter = fitted.within_scatter();
  FeatureScales scales{fitted.total_squares() / rows, sample.features()};
  const auto constant = static_cast<double>(arma::accu(scales.variances == 0));
  if (unit_variances) scales.variances = arma::sign(scales.variances);

  const double amount =
      shrinkage.automatic ? ledoit_wolf_amount(fitted, sample.features()) : shrinkage.amount;
  Covariance covariance = factor_covariance(scatter, rows, amount, fitted, scales);
  covariance.decisive = covariance.decisive || known_decisive;
  covariance.singular = covariance.singular || covariance.decisive || (span && amount == 0);

  ModelPtr model = fit(fitted, covariance);
  if (shrinkage.automatic) model->record("shrinkage", amount);
  model->record("singular", covariance.singular ? "yes" : "no");
  span ? model->record("rank", static_cast<double>(fitted.features()) - constant)
       : model->record("constant_features", constant);
  if (covariance.decisive) {
    model->attention(shrinkage.automatic
                         ? "a feature is constant within each class, and decides alone"
                         : "directions with no spread within classes decide alone; try shrinkage: auto");
  }
  return span ? span->lift(model) : model;
}

}  // namespace

Shrinkage Shrinkage::declare(Parameters& parameters) {
  const Value value = parameters.value({.name = "shrinkage",
                                        .fallback = 0,
                                        .range = {0, 1},
                                        .words = {"auto"},
                                        .help = "How far the covariance moves towards a multiple of the "
                                                "identity; auto is Ledoit and Wolf's estimate"});
  return value.is_text() ? Shrinkage{0, true} : Shrinkage{value.number(), false};
}

Covariance shrunk_covariance(const arma::mat& scatter, double rows, double amount, const Sample& sample,
                             std::size_t features) {
  const arma::vec variances = sample.total_squares() / static_cast<double>(sample.size());
  return factor_covariance(scatter, rows, amount, sample, {variances, features});
}

ModelPtr with_pooled_covariance(const Sample& sample, const Shrinkage& shrinkage, const CovarianceFit& fit) {
  const bool unshrunk_wide = sample.is_wide() && !shrinkage.automatic && shrinkage.amount == 0;
  if (!shrinkage.automatic && !unshrunk_wide) return fit_covariance(sample, shrinkage, false, false, fit);

  const arma::vec total = sample.total_squares();
  arma::vec scale = shrinkage.automatic ? sample.within_squares() : total;
  bool has_separator = false;
  for (std::size_t j = 0; j < scale.n_elem; ++j) {
    const bool separates = scale[j] < 1e-22 * total[j];
    has_separator = has_separator || separates;
    const double squares = separates ? vanishing * total[j] : scale[j];
    scale[j] = total[j] > 0 ? std::sqrt(static_cast<double>(sample.size()) / squares) : 0;
  }
  Affine scaling = Affine::diagonal(std::move(scale), sample.mean());
  ModelPtr model = fit_covariance(sample.mapped(scaling), shrinkage, unshrunk_wide, has_separator, fit);
  return mapped_model(std::move(scaling), std::move(model));
}

}  // namespace cleave
