#include "numerics/covariance_factor.hpp"
#include "numerics/loops.hpp"

#include <cleave/covariance.hpp>

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

double automatic_amount(const Sample& sample, std::size_t features) {
  const double rows = sample.total_weight();
  const arma::mat& scatter = sample.within_scatter();
  const arma::mat& means = sample.class_means();
  const std::vector<ClassId>& labels = sample.labels();
  const arma::vec& weights = sample.weights();
  double fourth_powers = 0;
  arma::vec residual(sample.features());
  sample.for_each_block([&](const arma::mat& block, std::size_t first) {
    for (std::size_t i = 0; i < block.n_cols; ++i) {
      detail::subtract_centre(block.colptr(i), means.colptr(labels[first + i]), block.n_rows, 1,
                              residual.memptr());
      fourth_powers += weights[first + i] * std::pow(arma::dot(residual, residual), 2);
    }
  });
  return ledoit_wolf_amount(fourth_powers / rows, arma::dot(scatter, scatter) / (rows * rows),
                            arma::trace(scatter) / rows, rows, static_cast<double>(features));
}

using CovarianceFit = std::function<ModelPtr(const Sample&, const Covariance&)>;

// `unit_variances` says that the features were standardised, so diag(S_t / N) is I in any rotation of them.
ModelPtr fit_covariance(const Sample& sample, const Shrinkage& shrinkage, bool unit_variances,
                        bool known_decisive, const CovarianceFit& fit) {
  return fit_in_span(sample, [&](const Sample& fitted) {
    const double rows = sample.total_weight();
    const arma::mat& scatter = fitted.within_scatter();
    detail::FeatureScales scales{fitted.total_squares() / rows, sample.features()};
    const auto constant = static_cast<double>(arma::accu(scales.variances == 0));
    if (unit_variances) scales.variances = arma::sign(scales.variances);

    const double amount =
        shrinkage.automatic ? automatic_amount(fitted, sample.features()) : shrinkage.amount;
    Covariance covariance = factor_covariance(scatter, rows, amount, fitted, scales, no_class);
    covariance.decisive = covariance.decisive || known_decisive;
    covariance.singular = covariance.singular || covariance.decisive || (sample.is_wide() && amount == 0);

    ModelPtr model = fit(fitted, covariance);
    if (shrinkage.automatic) model->record("shrinkage", amount);
    model->record("singular", covariance.singular ? "yes" : "no");
    sample.is_wide() ? model->record("rank", static_cast<double>(fitted.features()) - constant)
                     : model->record("constant_features", constant);
    if (covariance.decisive) {
      model->attention(shrinkage.automatic
                           ? "a feature is constant within each class, and decides alone"
                           : "directions with no spread within classes decide alone; try shrinkage: auto");
    }
    return model;
  });
}

}  // namespace

double ledoit_wolf_amount(double mean_fourth_power, double square_norm, double trace, double rows,
                          double features) {
  const double distance = square_norm - trace * trace / features;
  if (!(distance > 1e-14 * square_norm)) return 0;
  return std::clamp((mean_fourth_power - square_norm) / rows / distance, 0.0, 1.0);
}

Shrinkage Shrinkage::declare(Parameters& parameters) {
  const Value value = parameters.value({.name = "shrinkage",
                                        .fallback = 0,
                                        .range = {0, 1},
                                        .words = {"auto"},
                                        .help = "How far the covariance moves towards a multiple of the "
                                                "identity; auto is Ledoit and Wolf's estimate"});
  parameters.offer_candidates("shrinkage", 14);
  return value.is_text() ? Shrinkage{0, true} : Shrinkage{value.number(), false};
}

Value::List Shrinkage::candidates(const Sample& sample) {
  Value::List amounts{1.0, 0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.003, 0.001, 0.0001};
  // With fewer rows the covariance of an inner fold could be singular, and give no probabilities.
  if (sample.size() >= 2 * (sample.features() + sample.classes())) amounts.emplace_back(0.0);
  return amounts;
}

Covariance shrunk_covariance(const arma::mat& scatter, double rows, double amount, const Sample& sample,
                             std::size_t features, std::optional<ClassId> of_class) {
  return detail::factor_covariance(scatter, rows, amount, sample,
                                   {sample.total_squares() / sample.total_weight(), features}, of_class);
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
    const double squares = separates ? detail::vanishing * total[j] : scale[j];
    scale[j] = total[j] > 0 ? std::sqrt(sample.total_weight() / squares) : 0;
  }
  Affine scaling = Affine::diagonal(std::move(scale), sample.mean());
  ModelPtr model = fit_covariance(sample.mapped(scaling), shrinkage, unshrunk_wide, has_separator, fit);
  return mapped_model(std::move(scaling), std::move(model));
}

}  // namespace cleave
