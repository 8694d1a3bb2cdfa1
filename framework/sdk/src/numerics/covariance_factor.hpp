#pragma once

#include <cleave/covariance.hpp>

namespace cleave::detail {

// The multiple of diag(S_t / N) that stands for the limit of adding ever less of it.
inline constexpr double vanishing = 1e-9;

// What is known of the features of a covariance, which inside a span are not the original ones.
struct FeatureScales {
  arma::vec variances;  // diag(S_t / N), and 0 for a constant feature
  std::size_t original_count;
};

// As shrunk_covariance.
Covariance factor_covariance(const arma::mat& scatter, double rows, double amount, const Sample& sample,
                             const FeatureScales& scales, std::optional<ClassId> of_class);

}  // namespace cleave::detail
