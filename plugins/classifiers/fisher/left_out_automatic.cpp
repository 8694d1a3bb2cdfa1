#include "left_out.hpp"

#include <cleave/class_positions.hpp>
#include <cleave/routes.hpp>

#include <cmath>

namespace cleave::fisher {
namespace {

// With `shrinkage: auto`, each left-out row changes the features' scales a_j = N / S_jj and the amount, so it
// needs a factor of its own. But the amount's sum over the other rows, of q^2 = (sum_j a_j z_j^2)^2 for
// residuals z, follows from moments up to the fourth. The row's class moves by s = (c - 1) r, which adds
// 2 b'z + e to its rows' q, where b = a s and e = b's.
class AutomaticShrinkage : public LeftOutFisher {
 public:
  AutomaticShrinkage(const Sample& sample, const arma::vec& scales, const Priors& priors)
      : LeftOutFisher(sample, Affine::diagonal(scales, sample.mean()), priors),
        varies_(arma::sign(scales)),
        scatter_(to_basis().map_scatter(sample.within_scatter())),
        fourth_(arma::size(scatter_)),
        second_(sample.classes(), fourth_),
        third_(sample.classes(), fourth_) {
    const auto positions = class_positions(sample);
    for (std::size_t k = 0; k < positions.size(); ++k) {
      for (std::span<const std::uint32_t> left = positions[k]; !left.empty();) {
        const std::span<const std::uint32_t> block = left.first(std::min<std::size_t>(left.size(), 256));
        add_moments(sample, k, block);
        left = left.subspan(block.size());
      }
    }
  }

 private:
  void add_moments(const Sample& sample, std::size_t k, std::span<const std::uint32_t> positions) {
    arma::mat z(sample.features(), positions.size(), arma::fill::none);
    sample.gather(positions, z.memptr());
    z = to_basis().apply(z).each_col() - means().col(k);
    arma::mat squares = arma::square(z);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const double root = std::sqrt(sample.weights()[positions[i]]);
      z.col(i) *= root;
      squares.col(i) *= root;
    }
    second_[k] += z * z.t();
    third_[k] += squares * z.t();
    fourth_ += squares * squares.t();
  }

  // Nothing if the row itself made up nearly all of it.
  std::optional<double> fourth_powers_left(const Row& row, const arma::vec& a) const {
    const arma::vec shift = (row.stretch - 1) * row.residual;
    const arma::vec b = a % shift;
    const double e = arma::dot(b, shift);
    const arma::mat& second = second_[row.own];
    const double all = arma::dot(a, arma::vec(fourth_ * a)) +
                       4 * arma::dot(a, arma::vec(third_[row.own] * b)) +
                       4 * arma::dot(b, arma::vec(second * b)) + 2 * e * arma::dot(a, second.diag()) +
                       counts()[row.own] * e * e;
    const double left =
        all - row.weight * std::pow(arma::dot(a, arma::square(row.stretch * row.residual)), 2);
    return left > least_share_left * all ? std::optional(left) : std::nullopt;
  }

  bool distances(const Row& row, double* out) const override {
    const arma::vec& residual = row.residual;
    const std::size_t side = residual.n_elem;
    const double loss = row.weight * row.stretch;
    arma::vec scales(side);
    for (std::size_t j = 0; j < side; ++j) {
      const double left = scatter_.at(j, j) - loss * residual[j] * residual[j];
      if (varies_[j] > 0 && !(left > least_share_left * scatter_.at(j, j))) return false;
      if (varies_[j] > 0) scales[j] = 1 / std::sqrt(left);
    }
    arma::mat covariance(side, side, arma::fill::none);
    for (std::size_t j = 0; j < side; ++j)
      covariance.col(j) = (scatter_.col(j) - (loss * residual[j]) * residual) % (scales[j] * scales);
    scales *= std::sqrt(row.rows_left);

    const std::optional<double> fourth_powers = fourth_powers_left(row, arma::square(scales));
    if (!fourth_powers) return false;
    const double trace = arma::accu(varies_);
    const auto features = static_cast<double>(side);
    const double amount = ledoit_wolf_amount(
        *fourth_powers / row.rows_left, arma::dot(covariance, covariance), trace, row.rows_left, features);
    covariance *= 1 - amount;
    covariance.diag() += amount * trace / features + (1 - varies_);
    const std::optional<Cholesky> factor = Cholesky::of(std::move(covariance), 1e4 * varies_);
    if (!factor) return false;

    arma::mat offsets = means().each_col() - arma::vec(row.point, side);
    offsets.each_col() %= scales;
    offsets = factor->whiten(std::move(offsets));
    for (std::size_t k = 0; k < offsets.n_cols; ++k) out[k] = arma::accu(arma::square(offsets.col(k)));
    return true;
  }

  arma::vec varies_;  // 1, or 0 for a constant feature
  arma::mat scatter_;
  arma::mat fourth_;               // of z^2 z^2'
  std::vector<arma::mat> second_;  // of z z', by class
  std::vector<arma::mat> third_;   // of z^2 z', by class
};

}  // namespace

std::unique_ptr<LeaveOneOut> left_out_with_ledoit_wolf(const Sample& sample, const Priors& priors) {
  if (!route_policy().holds_class_scatters(2 * sample.classes(), sample.features())) return nullptr;
  const arma::vec total = sample.total_squares();
  const arma::vec within = sample.within_squares();
  arma::vec scales(total.n_elem);
  for (std::size_t j = 0; j < total.n_elem; ++j) {
    if (total[j] == 0) continue;
    if (within[j] < 1e-10 * total[j]) return nullptr;  // it may decide alone
    scales[j] = std::sqrt(sample.total_weight() / within[j]);
  }
  return arma::any(scales) ? std::make_unique<AutomaticShrinkage>(sample, scales, priors) : nullptr;
}

}  // namespace cleave::fisher
