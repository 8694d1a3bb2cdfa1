#pragma once

#include <cleave/sample.hpp>

#include <algorithm>

namespace cleave::least_squares {

// Least squares on centred rows. With T(k, f) the target of function f for a row of class k,
//   (S_t + ridge I) W = sum of N_k (m_k - m) T(k, :),  and g at the mean m is the mean target.
struct Problem {
  Problem(const Sample& rows, arma::mat class_targets) : sample(rows), targets(std::move(class_targets)) {
    const arma::mat totals = targets.each_col() % sample.class_counts();
    right = sample.centred_means() * totals;
    mean_target = arma::sum(totals, 0).t() / sample.total_weight();
  }

  // Sum of (g - t)^2 + ridge |w|^2 at the minimum, over all the functions.
  double criterion(const arma::mat& weights) const {
    const arma::vec spread = arma::sum(arma::square(targets.each_row() - mean_target.t()), 1);
    return std::max(arma::dot(spread, sample.class_counts()) - arma::dot(weights, right), 0.0);
  }

  Affine functions(arma::mat weights) const {
    return Affine::dense(std::move(weights), sample.mean(), mean_target);
  }

  const Sample& sample;
  arma::mat targets;
  arma::mat right;
  arma::vec mean_target;
};

}  // namespace cleave::least_squares
