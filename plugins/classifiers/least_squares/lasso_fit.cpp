#include "lasso_fit.hpp"

#include <cleave/lasso.hpp>

#include <algorithm>
#include <numeric>

namespace cleave::least_squares {

std::vector<ModelPtr> fit_lasso_path(const Sample& sample, const arma::mat& targets,
                                     std::span<const Penalty> penalties) {
  std::vector<std::size_t> heaviest_first(penalties.size());
  std::iota(heaviest_first.begin(), heaviest_first.end(), 0);
  std::ranges::stable_sort(heaviest_first, std::greater(), [&](std::size_t i) {
    return std::pair(penalties[i].l1_ratio, penalties[i].ridge);
  });

  const solvers::Design design = solvers::Design::of_features(sample);
  const std::size_t functions = targets.n_cols;
  std::vector<arma::mat> weights(penalties.size(), arma::mat(sample.features() + 1, functions));
  std::vector<solvers::Solution> totals(penalties.size(), {.weights = {}, .values = {}, .converged = true});
  for (std::size_t f = 0; f < functions; ++f) {
    const solvers::Loss loss =
        solvers::squared_loss(sample, targets.col(f), functions == 1 ? 1 : static_cast<ClassId>(f));
    solvers::Lasso lasso(design, loss);
    for (const std::size_t i : heaviest_first) {
      const solvers::Solution solution = lasso.minimize(1 / (2 * penalties[i].ridge), penalties[i].l1_ratio);
      weights[i].col(f) = solution.weights;
      totals[i].criterion += 2 * penalties[i].ridge * solution.criterion;
      totals[i].iterations = std::max(totals[i].iterations, solution.iterations);
      totals[i].converged = totals[i].converged && solution.converged;
    }
  }

  std::vector<ModelPtr> models = design.models(weights);
  for (std::size_t i = 0; i < models.size(); ++i) {
    models[i]->record("iterations", static_cast<double>(totals[i].iterations));
    models[i]->record("converged", totals[i].converged ? "yes" : "no");
    models[i]->record("criterion", totals[i].criterion);
    models[i]->record("features_used",
                      static_cast<double>(arma::accu(arma::any(weights[i].head_rows(sample.features()), 1))));
    if (!totals[i].converged)
      models[i]->attention("the solver did not converge; raise `ridge`, or lower `l1_ratio`");
  }
  return models;
}

}  // namespace cleave::least_squares
