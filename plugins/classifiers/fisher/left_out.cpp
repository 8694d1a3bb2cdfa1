#include "left_out.hpp"

#include <cmath>
#include <optional>

namespace cleave::fisher {
namespace {

// Leaving out a row x of a class with n rows, with r = x - m_k and c = n / (n - 1):
//   S_w loses c r r', and x lies c r from its class's new mean.
// In a basis where S_w is diagonal, the shrunk scatter is then a diagonal D less b r r', with
// b = (1 - shrinkage) c, and by Sherman and Morrison
//   v' (D - b r r')^-1 v = v' D^-1 v + b (r' D^-1 v)^2 / (1 - b r' D^-1 r).
class LeftOutScores : public LeaveOneOut {
 public:
  LeftOutScores(const Sample& sample, Affine to_basis, arma::vec scatters, double shrinkage,
                const Priors& priors)
      : to_basis_(std::move(to_basis)),
        scatters_(std::move(scatters)),
        means_(to_basis_.weights().t() * sample.centred_means()),
        counts_(sample.class_counts()),
        log_priors_(priors.log_priors(sample)),
        shrinkage_(shrinkage),
        rows_left_(static_cast<double>(sample.size() - 1)),
        priors_follow_counts_(priors.is_empirical()) {}

  Scores kind() const override { return Scores::log_odds; }

  arma::mat scores(const arma::mat& rows, std::span<const ClassId> labels) const override {
    const arma::mat points = to_basis_.apply(rows);
    arma::mat result(counts_.n_elem, rows.n_cols);
    arma::vec residual(points.n_rows);
    arma::vec precision(points.n_rows);
    for (std::size_t i = 0; i < rows.n_cols; ++i) {
      residual = points.col(i) - means_.col(labels[i]);
      if (!score_row(points.colptr(i), labels[i], residual, precision, result.colptr(i)))
        result.col(i).fill(arma::datum::nan);
    }
    return result;
  }

 private:
  // False if so little of the scatter is left without the row that the update would lose its digits.
  bool score_row(const double* point, ClassId own, const arma::vec& residual, arma::vec& precision,
                 double* out) const {
    constexpr double least_share_left = 1e-5;
    const double stretch = counts_[own] / (counts_[own] - 1);
    const double trace = arma::accu(scatters_);
    const double trace_left = trace - stretch * arma::dot(residual, residual);
    precision =
        1 / ((1 - shrinkage_) * scatters_ + shrinkage_ * trace_left / static_cast<double>(residual.n_elem));
    const double weight = (1 - shrinkage_) * stretch;
    const double own_distance = arma::accu(arma::square(residual) % precision);
    const double share_left = 1 - weight * own_distance;
    if (!(share_left > least_share_left && trace_left > least_share_left * trace)) return false;

    for (std::size_t k = 0; k < counts_.n_elem; ++k) {
      double distance = 0;
      double along_residual = 0;
      for (std::size_t j = 0; j < residual.n_elem; ++j) {
        const double offset = point[j] - means_.at(j, k);
        distance += offset * offset * precision[j];
        along_residual += offset * residual[j] * precision[j];
      }
      distance += weight * along_residual * along_residual / share_left;
      const bool is_own = k == static_cast<std::size_t>(own);
      out[k] = log_priors_[k] - 0.5 * rows_left_ * distance * (is_own ? stretch * stretch : 1);
    }
    if (priors_follow_counts_) out[own] -= std::log(stretch);
    return true;
  }

  Affine to_basis_;
  arma::vec scatters_;  // S_w's diagonal in that basis
  arma::mat means_;
  arma::vec counts_;
  arma::vec log_priors_;
  double shrinkage_;
  double rows_left_;
  bool priors_follow_counts_;
};

}  // namespace

std::unique_ptr<LeaveOneOut> left_out_scores(const Sample& sample, double shrinkage, const Priors& priors) {
  if (sample.is_wide()) return nullptr;
  const std::size_t features = sample.features();
  const auto rows = static_cast<double>(sample.size());
  const Covariance covariance = shrunk_covariance(sample.within_scatter(), rows, shrinkage, sample, features);
  if (covariance.decisive || (covariance.singular && shrinkage > 0)) return nullptr;

  // Without shrinkage any whitening serves, whatever the units. The shrinkage target needs a rotation.
  arma::mat basis;
  arma::vec scatters(features, arma::fill::value(rows));
  if (shrinkage == 0) {
    basis = covariance.factor.unwhiten(arma::eye(features, features));
  } else if (!arma::eig_sym(scatters, basis, sample.within_scatter())) {
    return nullptr;
  }
  basis.rows(arma::find(sample.total_squares() == 0)).zeros();
  return std::make_unique<LeftOutScores>(sample, Affine::dense(std::move(basis), sample.mean()),
                                         std::move(scatters), shrinkage, priors);
}

}  // namespace cleave::fisher
