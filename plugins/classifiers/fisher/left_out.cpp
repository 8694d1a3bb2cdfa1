#include "left_out.hpp"

#include <cmath>

namespace cleave::fisher {
namespace {

// In a basis where S_w is diagonal, the shrunk scatter without the row is a diagonal D less b r r', with
// b = (1 - shrinkage) w c, and by Sherman and Morrison
//   v' (D - b r r')^-1 v = v' D^-1 v + b (r' D^-1 v)^2 / (1 - b r' D^-1 r).
class FixedShrinkage : public LeftOutFisher {
 public:
  FixedShrinkage(const Sample& sample, Affine to_basis, arma::vec scatters, double shrinkage,
                 const Priors& priors)
      : LeftOutFisher(sample, std::move(to_basis), priors),
        scatters_(std::move(scatters)),
        shrinkage_(shrinkage) {}

  // Only the shrinkage target counts features.
  bool ignores_constant_features() const override { return shrinkage_ == 0; }

 private:
  bool distances(const Row& row, double* out) const override {
    const arma::vec& residual = row.residual;
    const double trace = arma::accu(scatters_);
    const double trace_left = trace - row.weight * row.stretch * arma::dot(residual, residual);
    const arma::vec precision =
        1 / ((1 - shrinkage_) * scatters_ + shrinkage_ * trace_left / static_cast<double>(residual.n_elem));
    const double loss = (1 - shrinkage_) * row.weight * row.stretch;
    const double share_left = 1 - loss * arma::accu(arma::square(residual) % precision);
    if (!(share_left > least_share_left && trace_left > least_share_left * trace)) return false;

    for (std::size_t k = 0; k < means().n_cols; ++k) {
      double distance = 0;
      double along_residual = 0;
      for (std::size_t j = 0; j < residual.n_elem; ++j) {
        const double offset = row.point[j] - means().at(j, k);
        distance += offset * offset * precision[j];
        along_residual += offset * residual[j] * precision[j];
      }
      out[k] = row.rows_left * (distance + loss * along_residual * along_residual / share_left);
    }
    return true;
  }

  arma::vec scatters_;  // S_w's diagonal in that basis
  double shrinkage_;
};

}  // namespace

LeftOutFisher::LeftOutFisher(const Sample& sample, Affine to_basis, const Priors& priors)
    : to_basis_(std::move(to_basis)),
      counts_(sample.class_counts()),
      log_priors_(priors.log_priors(sample)),
      priors_follow_counts_(priors.is_empirical()) {
  means_ = sample.centred_means();
  means_ = to_basis_.kind() == Affine::Kind::dense ? arma::mat(to_basis_.weights().t() * means_)
                                                   : to_basis_.pull_back(means_);
}

arma::mat LeftOutFisher::weighted_scores(const arma::mat& rows, std::span<const ClassId> labels,
                                         std::span<const double> weights) const {
  const arma::mat points = to_basis_.apply(rows);
  const double total = arma::accu(counts_);
  arma::mat result(counts_.n_elem, rows.n_cols);
  arma::vec residual(points.n_rows);
  for (std::size_t i = 0; i < rows.n_cols; ++i) {
    const ClassId own = labels[i];
    residual = points.col(i) - means_.col(own);
    const double share_left = 1 - weights[i] / counts_[own];
    const double stretch = 1 / share_left;
    if (!(share_left > least_share_left) ||
        !distances({points.colptr(i), residual, own, weights[i], stretch, total - weights[i]},
                   result.colptr(i))) {
      result.col(i).fill(arma::datum::nan);
      continue;
    }
    result.at(own, i) *= stretch * stretch;
    result.col(i) = log_priors_ - 0.5 * result.col(i);
    if (priors_follow_counts_) result.at(own, i) -= std::log(stretch);
  }
  return result;
}

std::unique_ptr<LeaveOneOut> left_out_scores(const Sample& sample, double shrinkage, const Priors& priors) {
  const std::size_t features = sample.features();
  const double rows = sample.total_weight();
  const Covariance covariance =
      shrunk_covariance(sample.within_scatter(), rows, shrinkage, sample, features, no_class);
  if (covariance.decisive || ((covariance.singular || covariance.needed_rows) && shrinkage > 0))
    return nullptr;

  // Without shrinkage any whitening serves, whatever the units. The shrinkage target needs a rotation.
  arma::mat basis;
  arma::vec scatters(features, arma::fill::value(rows));
  if (shrinkage == 0) {
    basis = covariance.factor.whitening();
  } else if (!arma::eig_sym(scatters, basis, sample.within_scatter())) {
    return nullptr;
  }
  basis.rows(arma::find(sample.total_squares() == 0)).zeros();
  return std::make_unique<FixedShrinkage>(sample, Affine::dense(std::move(basis), sample.mean()),
                                          std::move(scatters), shrinkage, priors);
}

}  // namespace cleave::fisher
