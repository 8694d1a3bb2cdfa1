#include "penalised.hpp"

#include <cleave/lasso.hpp>
#include <cleave/newton.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace cleave::newton {
namespace {

constexpr std::array<ClassId, 1> second_class{1};

}  // namespace

Penalised::Penalised(Parameters& parameters)
    : setting_{parameters.number("c", 1, positive,
                                 "The weight of the loss against the penalty; smaller is smoother"),
               solvers::declare_l1_ratio(parameters), solvers::declare_stopping(parameters)} {
  parameters.offer_candidates("c", solvers::most_penalties);
}

std::size_t Penalised::memory(const Shape& shape) const {
  const std::size_t functions = two_classes_only() || shape.classes == 2 ? 1 : shape.classes;
  return solvers::memory_to_minimize(shape, functions, setting_.l1_ratio);
}

ModelPtr Penalised::fit(const Sample& sample) const {
  return fit_path(sample, second_class, {&setting_, 1}).front();
}

std::vector<ModelPtr> Penalised::fit_against_rest(const Sample& sample) const {
  if (!two_classes_only()) return Classifier::fit_against_rest(sample);
  std::vector<ClassId> classes(sample.classes());
  std::iota(classes.begin(), classes.end(), 0);
  return fit_path(sample, classes, {&setting_, 1});
}

std::vector<ModelPtr> Penalised::fit_each(const Sample& sample,
                                          std::span<const Classifier* const> settings) const {
  // Sweeping sparse rows for many classes at once gains more than starting from the last c.
  if (two_classes_only() && setting_.l1_ratio == 0 && sample.is_sparse() &&
      sample.class_members(0).size() > 2)
    return {};
  const auto setting = [settings](std::size_t i) {
    return static_cast<const Penalised*>(settings[i])->setting_;
  };
  std::map<double, std::multimap<double, std::size_t>> by_ratio_and_c;
  for (std::size_t i = 0; i < settings.size(); ++i)
    by_ratio_and_c[setting(i).l1_ratio].emplace(setting(i).c, i);

  std::vector<ModelPtr> models(settings.size());
  for (const auto& [ratio, by_c] : by_ratio_and_c) {
    std::vector<solvers::Setting> path;
    for (const auto& [c, i] : by_c) path.push_back(setting(i));
    const std::vector<ModelPtr> fitted = fit_path(sample, second_class, path);
    auto next = fitted.begin();
    for (const auto& [c, i] : by_c) models[i] = *next++;
  }
  return models;
}

std::vector<ModelPtr> Penalised::fit_path(const Sample& sample, std::span<const ClassId> seconds,
                                          solvers::Path path) const {
  const solvers::Design design = solvers::design_for(sample, path);
  std::vector<std::vector<arma::mat>> weights(seconds.size());
  std::vector<Diagnostics> facts(seconds.size() * path.size());
  std::vector<ModelPtr> models(facts.size());
  const auto take = [&](std::size_t l, std::size_t setting, const solvers::Solution& solution) {
    const std::size_t first = l * path.size();
    facts[first + setting] = solution.diagnostics();
    std::ranges::move(describe(sample, seconds[l], solution.values),
                      std::back_inserter(facts[first + setting]));
    // Only the models of wide dense rows are quicker to make together.
    if (path.size() == 1 || sample.is_sparse()) {
      models[first + setting] = design.model(solution.weights, scores());
      return;
    }
    weights[l].push_back(solution.weights);
    if (weights[l].size() < path.size()) return;
    std::ranges::move(design.models(std::exchange(weights[l], {}), scores()), &models[first]);
  };
  solvers::minimize_along(path, design,
                          {seconds.size(), [&](std::size_t l) { return loss(sample, seconds[l]); }}, take);
  for (std::size_t i = 0; i < models.size(); ++i) models[i]->record_all(facts[i]);
  return models;
}

Value::List Penalised::candidates(const std::string& /*parameter*/, const Sample& sample) const {
  const std::vector<double> path =
      solvers::penalty_path(sample, setting_.l1_ratio, steepness() * solvers::steepest_class_slope(sample));
  return {path.begin(), path.end()};
}

}  // namespace cleave::newton
