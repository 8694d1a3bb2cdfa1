// Conjugate gradients on Sigma W = right. Text of many values makes Sigma a diagonal plus a few directions,
// and that takes about a dozen steps however many values there are.
//
// The steps are scaled by diag(S_t / N). Where Sigma is singular, as with one feature for each value, they
// then reach the solution that is shortest in that scale, which is the limit that a vanishing diagonal gives.
// Where the classes differ in a direction with no spread there is no solution, and the steps do not converge.

#include <cleave/conjugate_gradients.hpp>
#include <cleave/routes.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

constexpr std::size_t most_cell_steps = 300;
constexpr double cell_residual_share = 1e-12;

class CovarianceOfCells {
 public:
  CovarianceOfCells(const Sample& sample, double shrinkage)
      : rows_(centred(sample.sparse_rows(), sample.mean())),
        means_(sample.centred_means()),
        labels_(arma::conv_to<arma::uvec>::from(sample.labels())),
        shares_((1 - shrinkage) / sample.total_weight() * sample.weights()),
        target_(shrinkage * arma::mean(sample.within_squares()) / sample.total_weight()),
        scales_(sample.total_squares() / sample.total_weight()) {
    for (double& scale : scales_) scale = scale > 0 ? 1 / ((1 - shrinkage) * scale + target_) : 0;
  }

  arma::vec times(const arma::vec& direction) const {
    const arma::vec of_classes = means_.t() * direction;
    const arma::vec residuals = Affine::dense(direction).apply(rows_).t() - of_classes(labels_);
    return combine_rows(rows_, shares_ % residuals) + target_ * direction;
  }

  std::optional<arma::vec> solve(const arma::vec& right, std::size_t steps) const {
    const ConjugateGradients solver{[this](const arma::vec& w) { return times(w); }, scales_, scales_,
                                    cell_residual_share, steps};
    const ConjugateGradients::Result result = solver.solve(right);
    return result.residual_share <= 10 * cell_residual_share ? std::optional(result.weights) : std::nullopt;
  }

 private:
  SparseRows rows_;
  arma::mat means_;
  arma::uvec labels_;
  arma::vec shares_;
  double target_;
  arma::vec scales_;  // 0 for a constant feature, which then gets no weight
};

}  // namespace

std::optional<arma::mat> solve_pooled_on_cells(const Sample& sample, double shrinkage,
                                               const arma::mat& right) {
  if (!sample.is_sparse() || sample.is_wide()) return std::nullopt;
  const RoutePolicy& policy = route_policy();
  const auto step = static_cast<double>((sample.sparse_rows().nonzeros() + sample.size()) * right.n_cols);
  const double affordable =
      std::pow(static_cast<double>(sample.features()), 3) / (policy.cell_step_cost * step);
  const auto steps = static_cast<std::size_t>(std::min(affordable, static_cast<double>(most_cell_steps)));
  if (steps < policy.fewest_cell_steps) return std::nullopt;

  const CovarianceOfCells covariance(sample, shrinkage);
  arma::mat solutions(arma::size(right));
  for (std::size_t k = 0; k < right.n_cols; ++k) {
    const std::optional<arma::vec> solution = covariance.solve(right.col(k), steps);
    if (!solution) return std::nullopt;
    solutions.col(k) = *solution;
  }
  note_route(Route::solved_on_cells);
  return solutions;
}

}  // namespace cleave
