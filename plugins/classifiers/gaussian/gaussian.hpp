#pragma once

#include <cleave/value.hpp>

#include <armadillo>

#include <span>
#include <vector>

namespace cleave::gaussian {

// One class's score, constant - distance / 2. With r = x - mean, the squared Mahalanobis distance is
// |W'r|^2. For a class with far fewer rows than features it is sum_j precision_j r_j^2 - |W'r|^2 instead,
// where W has only as many columns as those rows.
class Gaussian {
 public:
  // `precision` is empty in the first form. Throws InputError if the lengths disagree.
  Gaussian(arma::vec mean, const arma::mat& directions, arma::vec precision, double constant);
  explicit Gaussian(const Value& saved);

  void add_log_prior(double log_prior) { constant_ += log_prior; }

  // A row for each Gaussian.
  static arma::mat scores(std::span<const Gaussian> gaussians, const arma::mat& rows);
  Value save() const;

 private:
  arma::vec mean_;
  // A few rows of W' each, without the zeros that they all end in: W is often triangular.
  std::vector<arma::mat> groups_;
  arma::vec precision_;
  double constant_;
};

}  // namespace cleave::gaussian
