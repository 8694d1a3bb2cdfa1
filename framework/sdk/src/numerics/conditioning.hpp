#pragma once

// A scatter squares the condition number of the rows. Where it looks singular, either the features are
// dependent, as one-hot text is, or it has lost a direction that the rows still hold, as between start and
// end times in Unix seconds. One product with the rows tells which. Only the second needs their root.

#include "numerics/blas.hpp"

#include <cleave/cholesky.hpp>
#include <cleave/sample.hpp>

#include <functional>

namespace cleave::detail {

// A scatter has too few digits left for a feature that has less than this share of its variance to itself.
inline constexpr double least_resolved_share = 1e-10;
// The rows hold a direction in which they spread by more than this share of their magnitudes.
inline constexpr double least_real_spread = 1e-13;

// As Cholesky::of, but nothing unless every feature is resolved.
std::optional<Cholesky> resolved_factor(arma::mat matrix, const arma::vec& reference);

// One of a sample's scatters.
struct Spread {
  const Sample& sample;
  ClassId of_class = no_class;  // or all the classes
  bool is_total = false;        // or about the class means

  arma::mat root() const;
};

// The size of each feature's numbers before any centring, which sets their rounding. 1 for a constant.
arma::vec magnitudes(const Sample& sample);

// A combination of the columns in which each weighs about the same.
arma::vec mix(const arma::mat& dependencies, const arma::vec& magnitudes);

// What a scatter suggests: that `count` combinations of the `features` do not vary.
struct Suspicion {
  arma::uvec features;
  std::size_t count;
  arma::vec probe;                                   // their mix
  std::function<arma::vec(const arma::vec&)> solve;  // by the scatter, roughly, in the other directions
};
bool rows_confirm(const Spread& spread, Suspicion suspicion);

// With a matrix pivoted as [L1; L2][L1; L2]', the columns of [-L1'^-1 L2'; I] span its null space. This
// gives them in the matrix's own order. An entry of row j that is below noise_j is taken for 0.
arma::mat null_space(const PivotedFactor& pivoted, const arma::vec& noise);

// The pivoted factor of root' root and its null space, with each feature in units of its `size`: its
// magnitude, times the root of the rows that are summed.
struct RankedRoot {
  RankedRoot(const arma::mat& root, const arma::vec& size);

  PivotedFactor pivoted;
  arma::mat null;
};

}  // namespace cleave::detail
