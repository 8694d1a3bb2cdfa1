#include "penalised.hpp"

#include <cleave/lasso.hpp>

#include <algorithm>
#include <map>

namespace cleave::newton {

Penalised::Penalised(Parameters& parameters)
    : c_(parameters.number("c", 1, positive,
                           "The weight of the loss against the penalty; smaller is smoother")),
      l1_ratio_(solvers::declare_l1_ratio(parameters)),
      stopping_(declare_stopping(parameters)) {
  parameters.offer_candidates("c", solvers::most_penalties);
}

std::size_t Penalised::memory(const Shape& shape) const {
  const std::size_t functions = two_classes_only() || shape.classes == 2 ? 1 : shape.classes;
  return l1_ratio_ > 0 ? solvers::Lasso::memory(shape, functions) : Newton::memory(shape, functions);
}

solvers::Design Penalised::design_for(const Sample& sample) const {
  return l1_ratio_ > 0 ? solvers::Design::of_features(sample) : solvers::Design::of_any_axes(sample, 1 / c_);
}

ModelPtr Penalised::fit(const Sample& sample) const {
  return fit_path(design_for(sample), 1, {this}).front();
}

std::vector<ModelPtr> Penalised::fit_against_rest(const Sample& sample) const {
  if (!two_classes_only()) return Classifier::fit_against_rest(sample);
  const solvers::Design design = design_for(sample);
  std::vector<ModelPtr> models;
  for (std::size_t k = 0; k < sample.classes(); ++k)
    models.push_back(fit_path(design, static_cast<ClassId>(k), {this}).front());
  return models;
}

std::vector<ModelPtr> Penalised::fit_each(const Sample& sample,
                                          std::span<const Classifier* const> settings) const {
  const auto setting = [settings](std::size_t i) { return static_cast<const Penalised*>(settings[i]); };
  std::map<double, std::multimap<double, std::size_t>> by_ratio_and_c;
  for (std::size_t i = 0; i < settings.size(); ++i)
    by_ratio_and_c[setting(i)->l1_ratio_].emplace(setting(i)->c_, i);

  std::vector<ModelPtr> models(settings.size());
  for (const auto& [ratio, by_c] : by_ratio_and_c) {
    std::vector<const Penalised*> path;
    for (const auto& [c, i] : by_c) path.push_back(setting(i));
    const std::vector<ModelPtr> fitted = fit_path(path.back()->design_for(sample), 1, path);
    auto next = fitted.begin();
    for (const auto& [c, i] : by_c) models[i] = *next++;
  }
  return models;
}

std::vector<ModelPtr> Penalised::fit_path(const solvers::Design& design, ClassId second,
                                          const std::vector<const Penalised*>& path) const {
  const solvers::Loss own_loss = loss(design.sample(), second);
  std::optional<solvers::Lasso> lasso;
  std::optional<Newton> newton;
  if (path.front()->l1_ratio_ > 0) {
    lasso.emplace(design, own_loss);
  } else {
    newton.emplace(design, own_loss);
  }

  std::vector<arma::mat> weights;
  std::vector<Diagnostics> facts;
  for (const Penalised* setting : path) {
    solvers::Solution solution = lasso ? lasso->minimize(setting->c_, setting->l1_ratio_, setting->stopping_)
                                       : newton->minimize(setting->c_, setting->stopping_);
    facts.push_back(solution.diagnostics());
    for (Diagnostic& fact : describe(design.sample(), second, solution.values))
      facts.back().push_back(std::move(fact));
    weights.push_back(std::move(solution.weights));
  }
  std::vector<ModelPtr> models = design.models(weights, scores());
  for (std::size_t i = 0; i < models.size(); ++i) models[i]->record_all(facts[i]);
  return models;
}

Value::List Penalised::candidates(const std::string& /*parameter*/, const Sample& sample) const {
  const std::vector<double> path =
      solvers::penalty_path(sample, l1_ratio_, steepness() * solvers::steepest_class_slope(sample));
  return {path.begin(), path.end()};
}

}  // namespace cleave::newton
