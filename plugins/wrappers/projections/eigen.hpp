#pragma once

#include <cleave/covariance.hpp>

#include <optional>

namespace cleave::projections {

// Solutions of A w = value G w, the largest value first, with W'G W = I. Whitening by G's factor makes the
// problem symmetric.
struct Eigenpairs {
  arma::vec values;
  arma::mat vectors;
};

// The first `count` for a symmetric A. Without a metric, G is I.
Eigenpairs leading_eigenpairs(arma::mat a, std::size_t count, const std::optional<Cholesky>& metric = {});

// Those for A = B B', as many as the shorter side of B. No other has a value above 0.
Eigenpairs eigenpairs_of_factor(const arma::mat& b, const Cholesky& metric);

// The factor of a matrix that is known to be positive definite.
Cholesky factor_of(arma::mat matrix);

// An orthonormal basis of independent columns.
arma::mat orthonormal_basis(const arma::mat& columns);

}  // namespace cleave::projections
