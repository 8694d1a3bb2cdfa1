#pragma once

#include <cleave/classifier.hpp>
#include <cleave/parameters.hpp>
#include <cleave/sample.hpp>

#include <armadillo>

#include <functional>
#include <optional>

namespace cleave {

// A symmetric positive definite matrix, factored as L L'.
class Cholesky {
 public:
  // Nothing if the matrix is singular, judged as if each row and column j were divided by
  // sqrt(reference_j), so that the features' units do not matter. Reads the lower triangle.
  static std::optional<Cholesky> of(arma::mat matrix, const arma::vec& reference);

  std::size_t size() const { return lower_.n_rows; }
  arma::mat solve(arma::mat right) const;                   // (L L')^-1 right
  arma::mat whiten(arma::mat columns) const;                // L^-1 columns
  arma::mat unwhiten(arma::mat whitened_directions) const;  // L'^-1 directions
  double log_determinant() const;

 private:
  explicit Cholesky(arma::mat lower) : lower_(std::move(lower)) {}
  arma::mat lower_;
};

// The `shrinkage` parameter: (1 - a) Sigma + a (tr Sigma / d) I, or Ledoit and Wolf's a for "auto".
struct Shrinkage {
  static Shrinkage declare(Parameters& parameters);
  double amount = 0;
  bool automatic = false;
};

// A covariance as `fisher` uses it: shrunk as asked and, only if still singular, with 1e-9 diag(S_t / N)
// added. A constant feature is set apart with a variance of 1.
struct Covariance {
  Cholesky factor;
  double shrinkage = 0;   // the amount used
  bool singular = false;  // whether the small diagonal was needed
  bool decisive = false;  // whether it decides: the classes differ where they have no spread
};

// The pooled covariance S_w / N of `sample`, handed to `fit` with the sample that it describes: wide data
// is first moved into the span of its rows, and the model is lifted back. The model gets diagnostics on
// shrinkage, singularity and constant features.
ModelPtr with_pooled_covariance(const Sample& sample, const Shrinkage& shrinkage,
                                const std::function<ModelPtr(const Sample&, const Covariance&)>& fit);

// scatter / rows, made into a Covariance. `sample` gives the constant features and S_t. `features` is the
// d of the shrinkage target, which exceeds the sample's own inside a span.
Covariance shrunk_covariance(const arma::mat& scatter, double rows, double amount, const Sample& sample,
                             std::size_t features);

// The `priors` parameter: "empirical", "equal", or a map from class to weight.
class Priors {
 public:
  static Priors declare(Parameters& parameters);
  void check(const Shape& shape) const;
  bool is_empirical() const { return value_.is_word("empirical"); }
  arma::vec log_priors(const Sample& sample) const;

 private:
  explicit Priors(Value value) : value_(std::move(value)) {}
  Value value_;
};

// Throws Infeasible unless a map from class to number names exactly the dataset's classes.
void check_class_numbers(const std::string& parameter, const Value& numbers, const Shape& shape);

// The shortest W that solves (S_t + ridge I) W = right: least squares on the centred rows. Factor once,
// solve often. For wide data, make it on Sample::span().
class LeastSquares {
 public:
  LeastSquares(const Sample& sample, double ridge);
  arma::mat solve(const arma::mat& right) const;
  std::size_t rank() const { return rank_; }
  // The factor of S_t + ridge I, with constant features set apart; nothing if that is singular.
  const std::optional<Cholesky>& factor() const { return factor_; }

 private:
  void factor_singular(const arma::mat& matrix);

  std::optional<Cholesky> factor_;
  arma::uvec constant_;
  // Used if the matrix is singular.
  arma::uvec independent_;        // features that span all the others
  arma::mat independent_factor_;  // the Cholesky factor of their part of the matrix
  arma::mat null_space_;          // a basis, in the features' own units
  arma::mat null_coordinates_;    // its pseudo-inverse
  std::size_t rank_ = 0;
};

}  // namespace cleave
