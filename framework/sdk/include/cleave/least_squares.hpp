#pragma once

#include <cleave/cholesky.hpp>
#include <cleave/sample.hpp>

#include <armadillo>

#include <optional>

namespace cleave {

namespace detail {
struct PivotedFactor;
}

// The shortest W that solves (S_t + ridge I) W = right: least squares on the centred rows. Factor once,
// solve often. For wide data, make it on Sample::span().
class LeastSquares {
 public:
  LeastSquares(const Sample& sample, double ridge);
  arma::mat solve(const arma::mat& right) const;
  std::size_t rank() const { return rank_; }
  // The factor of S_t + ridge I, with constant features set apart; nothing if moments cannot give one.
  static std::optional<Cholesky> factor_of(const Sample& sample, double ridge);
  const std::optional<Cholesky>& factor() const { return factor_; }

  // Whether S_t had lost a direction that the rows still hold, so that the factor came from them.
  bool needed_rows() const { return needed_rows_; }
  // d x rank matrices: directions W with W'(S_t + ridge I) W = I, and F with F F' = S_t + ridge I.
  arma::mat whitening() const;
  arma::mat range() const;

 private:
  void factor_singular(const Sample& sample, const arma::mat& matrix, double ridge);
  void adopt(detail::PivotedFactor pivoted, arma::mat null_space, const arma::vec& size);
  arma::mat solve_independent(const arma::mat& right) const;

  std::optional<Cholesky> factor_;
  arma::uvec constant_;
  arma::uvec varying_;
  // Used if there is no such factor.
  arma::uvec order_;            // the varying features, first those that span all the others
  arma::mat lower_;             // their part of the matrix is lower_ lower_'
  arma::mat null_space_;        // a basis, in the features' own units
  arma::mat null_coordinates_;  // its pseudo-inverse
  std::size_t rank_ = 0;
  bool needed_rows_ = false;
};

}  // namespace cleave
