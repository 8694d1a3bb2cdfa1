#include "iterative.hpp"

#include <cleave/paths.hpp>

#include <algorithm>
#include <numeric>

namespace cleave::least_squares {
namespace {

// A plain ridge stands in for a direct solution, and should differ from it by little more than rounding.
constexpr solvers::Stopping nearly_exact{.tolerance = 1e-12};

// `parts` are the solutions of its functions.
void record_totals(Model& model, std::span<const solvers::Solution> parts, const Penalty& penalty) {
  double criterion = 0;
  for (const solvers::Solution& part : parts) criterion += 2 * penalty.ridge * part.criterion;
  const bool converged = std::ranges::all_of(parts, &solvers::Solution::converged);
  model.record(
      "iterations",
      static_cast<double>(std::ranges::max_element(parts, {}, &solvers::Solution::iterations)->iterations));
  model.record("converged", converged ? "yes" : "no");
  model.record("criterion", criterion);
  if (converged) return;
  model.attention(penalty.l1_ratio > 0 ? "the solver did not converge; raise `ridge`, or lower `l1_ratio`"
                                       : "the solver did not converge; raise `ridge`");
}

}  // namespace

std::vector<ModelPtr> fit_iteratively(const Sample& sample, const arma::mat& targets,
                                      std::span<const Penalty> penalties) {
  std::vector<std::size_t> heaviest_first(penalties.size());
  std::iota(heaviest_first.begin(), heaviest_first.end(), 0);
  std::ranges::stable_sort(heaviest_first, std::greater(), [&](std::size_t i) {
    return std::pair(penalties[i].l1_ratio, penalties[i].ridge);
  });
  const bool has_l1 = penalties.front().l1_ratio > 0;
  std::vector<solvers::Setting> path;
  path.reserve(penalties.size());
  for (const std::size_t i : heaviest_first)
    path.push_back(
        {1 / (2 * penalties[i].ridge), penalties[i].l1_ratio, has_l1 ? solvers::Stopping() : nearly_exact});

  const solvers::Design design = solvers::design_for(sample, path);
  const std::size_t functions = targets.n_cols;
  const auto loss = [&](std::size_t f) {
    return solvers::squared_loss(sample, targets.col(f), functions == 1 ? 1 : static_cast<ClassId>(f));
  };
  std::vector<arma::mat> weights(path.size());
  for (arma::mat& each : weights) each.set_size(design.rows().width(), functions);
  std::vector<std::vector<solvers::Solution>> parts(path.size(), std::vector<solvers::Solution>(functions));
  solvers::minimize_along(
      path, design, {functions, loss}, [&](std::size_t f, std::size_t s, const solvers::Solution& solution) {
        weights[heaviest_first[s]].col(f) = solution.weights;
        parts[heaviest_first[s]][f] = {{}, {}, solution.criterion, solution.iterations, solution.converged};
      });

  std::vector<ModelPtr> models;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const arma::mat own = std::move(weights[i]);
    ModelPtr model = design.model(own);
    record_totals(*model, parts[i], penalties[i]);
    if (has_l1)
      model->record("features_used",
                    static_cast<double>(arma::accu(arma::any(own.head_rows(own.n_rows - 1), 1))));
    models.push_back(std::move(model));
  }
  return models;
}

}  // namespace cleave::least_squares
