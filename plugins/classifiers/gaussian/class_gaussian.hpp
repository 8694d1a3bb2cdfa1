#pragma once

#include <cleave/covariance.hpp>

#include <span>

namespace cleave::gaussian {

// With r = x - mean, the squared Mahalanobis distance is |A r|^2. For a class with far fewer rows than
// features it is sum_j precision_j r_j^2 - |A r|^2 instead, where A has only as many outputs as those rows.
struct Gaussian {
  Affine map;           // A, centred on the mean
  arma::vec precision;  // empty in the first form
  double constant = 0;  // the score at the mean

  arma::rowvec scores(const arma::mat& rows) const;  // constant - distance / 2
  Value save() const;
  static Gaussian load(const Value& saved);
};

struct FittedGaussian {
  Gaussian gaussian;  // with the constant -log det(covariance) / 2
  double shrinkage = 0;
  bool singular = false;
};

bool has_low_rank_form(std::size_t class_rows, std::size_t rows, std::size_t features);

// Class k's Gaussian, whose rows are at `positions`.
FittedGaussian fit_gaussian(const Sample& sample, ClassId k, std::span<const std::uint32_t> positions,
                            const Shrinkage& shrinkage);

}  // namespace cleave::gaussian
