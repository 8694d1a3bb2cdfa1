#include "solvers/conditioning.hpp"

#include <cleave/covariance.hpp>
#include <cleave/parallel.hpp>
#include <cleave/scaling.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::solvers {
namespace {

// A feature with a smaller share of its variance to itself leaves a Newton step too few digits.
constexpr double least_own_share = 1e-9;
constexpr double sliver = 1e-4;  // of a standard deviation

bool products_keep_digits(const Sample& sample, double ridge) {
  const arma::vec squares = sample.total_squares();
  if (ridge >= least_own_share * squares.max() || sample.features() > max_matrix_side) return true;
  arma::mat matrix = sample.total_scatter();
  matrix.diag() += ridge + (1 - arma::sign(squares));
  constexpr double cholesky_own_share = 1e-11;
  return Cholesky::of(std::move(matrix), least_own_share / cholesky_own_share * squares).has_value();
}

// R from the QR decomposition of some features of the weighted rows, taken a stack of rows at a time.
arma::mat triangle_of(const Sample& sample, const arma::uvec& features) {
  const arma::vec roots = arma::sqrt(sample.weights() / sample.total_weight());
  const std::size_t side = features.n_elem;
  arma::mat stack(3 * side + 512, side);
  std::size_t filled = side;
  const auto reduce = [&] {
    auto height = static_cast<arma::blas_int>(filled);
    auto columns = static_cast<arma::blas_int>(side);
    auto stride = static_cast<arma::blas_int>(stack.n_rows);
    arma::blas_int room = 65 * columns;
    arma::blas_int info = 0;
    arma::vec work(66 * side);
    arma::lapack::geqrf(&height, &columns, stack.memptr(), &stride, work.memptr(), work.memptr() + side,
                        &room, &info);
    stack.head_rows(side) = arma::trimatu(stack.head_rows(side));
    filled = side;
  };
  sample.for_each_block([&](const arma::mat& block, std::size_t first) {
    for (std::size_t i = 0; i < block.n_cols; ++i) {
      for (std::size_t j = 0; j < side; ++j)
        stack.at(filled, j) = roots[first + i] * block.at(features[j], i);
      if (++filled == stack.n_rows) reduce();
    }
  });
  reduce();
  return stack.head_rows(side);
}

void right_singular(const arma::mat& matrix, arma::vec& values, arma::mat& vectors) {
  arma::mat unused;
  if (!arma::svd_econ(unused, values, vectors, matrix, "right"))
    throw std::runtime_error("the features cannot be whitened: a value is not finite");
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
  const Affine scaling = standardizing_map(sample);
  const arma::uvec varying = arma::find(scaling.weights());
  const arma::vec scales = scaling.weights().elem(varying);
  arma::vec spreads;
  arma::mat axes;
  right_singular(triangle_of(sample.mapped(scaling), varying), spreads, axes);
  const arma::uword rank = arma::accu(spreads > 1e-13 * spreads[0]);
  arma::mat directions = axes.head_cols(rank) * arma::diagmat(1 / spreads.head(rank));
  directions.each_col() %= scales;

  if (ridge > 0 && rank < varying.n_elem) {
    // Back in the features' own units, rounding on a tiny feature could outweigh the real entries.
    arma::mat dropped = axes.tail_cols(varying.n_elem - rank);
    dropped = arma::orth(arma::normalise(dropped.clean(1e-12).each_col() % scales));
    directions -= dropped * (dropped.t() * directions);
  }
  if (ridge > 0) {
    right_singular(directions, spreads, axes);
    directions *= axes;
  }
  arma::mat of_all(sample.features(), rank);
  of_all.rows(varying) = directions;
  return Affine::dense(std::move(of_all), sample.mean());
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

  // A reach of rounding's size is one value, written in two ways.
  const arma::uvec squeezed = arma::find(2 * counts > static_cast<double>(rows.size()) && reaches > 1e-14);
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
