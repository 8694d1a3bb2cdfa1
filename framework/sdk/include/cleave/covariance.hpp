#pragma once

#include <cleave/cholesky.hpp>
#include <cleave/least_squares.hpp>
#include <cleave/parameters.hpp>
#include <cleave/priors.hpp>
#include <cleave/sample.hpp>

#include <armadillo>

#include <functional>
#include <optional>

namespace cleave {

// The `shrinkage` parameter: (1 - a) Sigma + a (tr Sigma / d) I, or Ledoit and Wolf's a for "auto".
struct Shrinkage {
  static Shrinkage declare(Parameters& parameters);
  // For {tune: auto}.
  static Value::List candidates(const Sample& sample);

  double amount = 0;
  bool automatic = false;
};

// Ledoit and Wolf's (2004) amount for the covariance Sigma of `rows` residuals r with `features` entries:
//   min(1, (mean |r|^4 - |Sigma|^2) / rows / |Sigma - (tr Sigma / d) I|^2), in Frobenius norms.
double ledoit_wolf_amount(double mean_fourth_power, double square_norm, double trace, double rows,
                          double features);

// A covariance as `fisher` uses it: shrunk as asked and, only if still singular, with 1e-9 diag(S_t / N)
// added. A constant feature is set apart with a variance of 1.
struct Covariance {
  Cholesky factor;
  double shrinkage = 0;      // the amount used
  bool singular = false;     // whether the small diagonal was needed
  bool decisive = false;     // whether it decides: the classes differ where they have no spread
  bool needed_rows = false;  // whether the scatter had lost a direction, so that it must not be used again
};

// The pooled covariance S_w / N of `sample`, handed to `fit` with the sample that it describes: wide data
// is first moved into the span of its rows, and the model is lifted back. The model gets diagnostics on
// shrinkage, singularity and constant features.
ModelPtr with_pooled_covariance(const Sample& sample, const Shrinkage& shrinkage,
                                const std::function<ModelPtr(const Sample&, const Covariance&)>& fit);

// scatter / rows, made into a Covariance. `sample` gives the constant features and S_t. `features` is the
// d of the shrinkage target, which exceeds the sample's own inside a span. If the scatter is the sample's
// own, `of_class` says whose (no_class for S_w), so that a direction that it has lost is found in the rows.
Covariance shrunk_covariance(const arma::mat& scatter, double rows, double amount, const Sample& sample,
                             std::size_t features, std::optional<ClassId> of_class = std::nullopt);

}  // namespace cleave
