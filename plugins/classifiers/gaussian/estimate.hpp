#pragma once

#include "gaussian.hpp"

#include <cleave/covariance.hpp>

#include <span>

namespace cleave::gaussian {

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
