#pragma once

#include <cleave/covariance.hpp>

#include <memory>

namespace cleave::fisher {

// Leave-one-out in closed form on tall data, or null where the covariance is too near singular for it.
std::unique_ptr<LeaveOneOut> left_out_scores(const Sample& sample, double shrinkage, const Priors& priors);
std::unique_ptr<LeaveOneOut> left_out_with_ledoit_wolf(const Sample& sample, const Priors& priors);

// Leaving out a row x of weight w from a class of weight n, with r = x - m_k and c = n / (n - w):
//   S_w loses w c r r', and x lies c r from its class's new mean.
class LeftOutFisher : public LeaveOneOut {
 public:
  Scores kind() const final { return Scores::log_odds; }
  arma::mat scores(const arma::mat& rows, std::span<const ClassId> labels) const final {
    return weighted_scores(rows, labels, std::vector<double>(rows.n_cols, 1));
  }
  arma::mat weighted_scores(const arma::mat& rows, std::span<const ClassId> labels,
                            std::span<const double> weights) const final;

 protected:
  // An update that leaves less than this share of a sum has lost too many digits.
  static constexpr double least_share_left = 1e-5;

  struct Row {
    const double* point;
    const arma::vec& residual;  // r
    ClassId own;
    double weight;     // w
    double stretch;    // c
    double rows_left;  // N - w
  };

  // All the arithmetic is in the coordinates that `to_basis` gives, which is centred on the sample's mean.
  LeftOutFisher(const Sample& sample, Affine to_basis, const Priors& priors);

  // Writes the squared distance of the row from each present mean, under the covariance without it. False
  // asks for a refit.
  virtual bool distances(const Row& row, double* out) const = 0;

  const Affine& to_basis() const { return to_basis_; }
  const arma::mat& means() const { return means_; }
  const arma::vec& counts() const { return counts_; }

 private:
  Affine to_basis_;
  arma::mat means_;
  arma::vec counts_;
  arma::vec log_priors_;
  bool priors_follow_counts_;
};

}  // namespace cleave::fisher
