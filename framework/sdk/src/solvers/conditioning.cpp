#include "solvers/conditioning.hpp"

#include "numerics/conditioning.hpp"

#include <cleave/least_squares.hpp>
#include <cleave/parallel.hpp>
#include <cleave/scaling.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::solvers {
namespace {

bool products_keep_digits(const Sample& sample, double ridge) {
  // Such a ridge alone resolves every feature, and no scatter is needed to see that.
  if (ridge >= detail::least_resolved_share * sample.total_squares().max()) return true;
  return sample.features() > max_matrix_side || LeastSquares::factor_of(sample, ridge).has_value();
}

CLEAVE_VECTORIZED void tally_slivers(const double* __restrict row, const double* __restrict middles,
                                     std::size_t length, double* __restrict counts,
                                     double* __restrict reaches) {
  for (std::size_t j = 0; j < length; ++j) {
    const double distance = std::abs(row[j] - middles[j]);
    const double inside = distance < sliver ? distance : -1.0;
    counts[j] += distance < sliver ? 1.0 : 0.0;
    reaches[j] = inside > reaches[j] ? inside : reaches[j];
  }
}

double median_of(double a, double b, double c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

}  // namespace

std::optional<Affine> whitening_if_needed(const Sample& sample, double ridge) {
  if (products_keep_digits(sample, ridge)) return std::nullopt;
  const double root_rows = std::sqrt(sample.total_weight());
  if (ridge == 0) {
    const Affine scaling = standardizing_map(sample);
    return Affine::dense(scaling.pull_back(root_rows * LeastSquares(sample.mapped(scaling), 0).whitening()),
                         sample.mean());
  }
  // Any turn leaves the coordinates white, and this one makes their directions orthogonal.
  const arma::mat directions = root_rows * LeastSquares(sample, 0).whitening();
  arma::mat unused;
  arma::vec lengths;
  arma::mat turn;
  if (!arma::svd_econ(unused, lengths, turn, directions, "right"))
    throw std::runtime_error("the features cannot be whitened: a value is not finite");
  return Affine::dense(directions * turn, sample.mean());
}

std::optional<Affine> scaling_of_the_bulk(const PaddedRows& rows, const Affine& scaling) {
  const std::size_t features = scaling.inputs();
  // The median of three medians of three lies in the bulk unless four of the nine rows do not.
  const double* drawn[9];
  for (std::size_t i = 0; i < 9; ++i) drawn[i] = rows[i * rows.size() / 9];
  arma::vec middles(features, arma::fill::none);
  for (std::size_t j = 0; j < features; ++j) {
    const auto third = [&](std::size_t i) {
      return median_of(drawn[i][j], drawn[i + 3][j], drawn[i + 6][j]);
    };
    middles[j] = median_of(third(0), third(1), third(2));
  }
  arma::vec counts(features);
  arma::vec reaches(features);
  for (std::size_t i = 0; i < rows.size(); ++i)
    tally_slivers(rows[i], middles.memptr(), features, counts.memptr(), reaches.memptr());

  const arma::uvec squeezed =
      arma::find(2 * counts > static_cast<double>(rows.size()) && reaches > rounding_sliver);
  if (squeezed.is_empty()) return std::nullopt;
  arma::vec scale = scaling.weights();
  arma::vec centre = scaling.centre();
  for (const arma::uword j : squeezed) {
    centre[j] += middles[j] / scale[j];
    scale[j] /= reaches[j];
  }
  return Affine::diagonal(std::move(scale), std::move(centre));
}

}  // namespace cleave::solvers
