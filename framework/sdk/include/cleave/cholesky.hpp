#pragma once

#include <armadillo>

#include <optional>
#include <span>
#include <vector>

namespace cleave {

// A symmetric positive definite matrix, factored as L L'.
class Cholesky {
 public:
  // Nothing if the matrix is singular, judged as if each row and column j were divided by
  // sqrt(reference_j), so that the features' units do not matter. Reads the lower triangle.
  static std::optional<Cholesky> of(arma::mat matrix, const arma::vec& reference);
  // Of root' root, without forming it, and so with twice the digits. The columns must be independent.
  static Cholesky of_root(arma::mat root);

  std::size_t size() const { return lower_.n_rows; }
  const arma::mat& lower() const { return lower_; }         // what is above the diagonal means nothing
  arma::mat solve(arma::mat right) const;                   // (L L')^-1 right
  arma::mat whiten(arma::mat columns) const;                // L^-1 columns
  arma::mat unwhiten(arma::mat whitened_directions) const;  // L'^-1 directions
  arma::mat whitening() const;                              // L'^-1
  double log_determinant() const;

 private:
  explicit Cholesky(arma::mat lower) : lower_(std::move(lower)) {}
  arma::mat lower_;
};

// (matrix + shift I)^-1 right for each shift, from one reduction of the symmetric matrix. A solution is
// empty where that would lose digits that a factor of its own keeps, and all are if the shifts are too few
// to repay the reduction.
std::vector<arma::mat> solve_shifted(const arma::mat& matrix, const arma::mat& right,
                                     std::span<const double> shifts);

}  // namespace cleave
