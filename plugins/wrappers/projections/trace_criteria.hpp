#pragma once

#include <cleave/covariance.hpp>

#include <functional>
#include <optional>

namespace cleave::projections {

// The criteria on unit directions W, and the directions that are best for them. S_t must not be singular.
class TraceCriteria {
 public:
  // S_b is between_factor times its transpose. An empty `constraint` stands for G = I.
  TraceCriteria(arma::mat between_factor, arma::mat within, arma::mat constraint = {});

  double between(const arma::mat& directions) const;  // tr W'S_b W
  double within(const arma::mat& directions) const;   // tr W'S_w W
  double ratio(const arma::mat& directions) const { return between(directions) / within(directions); }

  // The leading eigenvectors of S_b - weight S_w against G.
  arma::mat widest_margin(double weight, std::size_t count) const;

  // The eigenvectors of S_b against S_t. Those in the null space of S_w all have the value 1, and come first.
  struct Uncorrelated {
    arma::mat directions;
    std::size_t nullity;
  };
  Uncorrelated uncorrelated() const;

  // Where S_w is 0, only S_b tells directions apart: the leading eigenvectors of Z'S_b Z against Z'G Z.
  arma::mat best_in_null_space(const arma::mat& spanning, std::size_t count) const;

  // Newton's method for the weight at which the widest margin is 0. It finds as many directions as `start`
  // has.
  struct Best {
    arma::mat directions;
    bool settled = false;
  };
  using Step = std::function<void(const arma::mat& directions, double ratio)>;
  Best best_ratio(const arma::mat& start, const Step& after_step = {}) const;

 private:
  Cholesky total_factor() const;
  double first_weight(const arma::mat& start) const;

  arma::mat between_factor_;
  arma::mat within_;
  arma::mat constraint_;
  std::optional<Cholesky> metric_;
};

}  // namespace cleave::projections
