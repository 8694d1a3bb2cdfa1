#include "conformance/fits.hpp"

#include "engine/inner_validation.hpp"

#include <fmt/core.h>

#include <numeric>

namespace cleave::conformance {
namespace {

Shape problem_shape(const Problem& problem) {
  Shape shape{problem.labels.size(), problem.train.n_rows, problem.classes};
  for (std::size_t k = 1; k <= problem.classes; ++k) shape.labels.push_back(std::to_string(k));
  return shape;
}

// A problem as a table in an experiment with every default, for a plugin that validates inside its fit.
struct Setting {
  Setting(const Problem& problem, const Registry& registry) {
    const arma::mat& rows = problem.train;
    table.values = problem.sparse_shift ? Matrix(sparse_form(rows, *problem.sparse_shift))
                                        : Matrix(rows.n_rows, std::vector<double>(rows.begin(), rows.end()));
    for (std::size_t j = 1; j <= problem.train.n_rows; ++j)
      table.feature_names.push_back(fmt::format("x{}", j));
    table.classes = problem_shape(problem).labels;
    table.labels = problem.labels;
    table.weights = problem.weights;
    protocol.emplace(Experiment(), registry, table, outer_scheme(std::nullopt, table, registry, {}));
  }

  Table table;
  std::optional<InnerValidation> protocol;
};

}  // namespace

Problem ordinary_problem(std::size_t classes, std::uint64_t seed) {
  std::vector<std::size_t> class_rows{20, 24, 18};
  class_rows.resize(classes);
  return {class_rows, 3, seed};
}

ClassifierPtr as_chain(const Subject& subject) {
  Chain chain{subject.complete()};
  if (subject.plugin().kind() != PluginKind::wrapper) return BuiltChain(chain, subject.registry).classifier();
  chain.push_back(make_component(subject.registry.at("fisher"), {{"shrinkage", 0.1}}, {}));
  try {
    BuiltChain(chain, subject.registry).check(problem_shape(ordinary_problem(3)));
  } catch (const Infeasible&) {  // it may be for two classes only
    chain.insert(chain.begin(), default_components(subject.registry, Default::For::many_classes, {}).front());
  }
  return BuiltChain(chain, subject.registry).classifier();
}

ModelPtr fitted(const Classifier& classifier, const Problem& problem, const Registry& registry) {
  classifier.check(problem_shape(problem));
  const auto setting = std::make_shared<const Setting>(problem, registry);
  std::vector<RowId> rows(problem.labels.size());
  std::iota(rows.begin(), rows.end(), 0);
  const TrainingSet training(LabelledRows(setting->table, true).with_protocol({setting, &*setting->protocol}),
                             std::move(rows), problem.seed);
  ModelPtr model = classifier.fit(training.sample());
  demand(model != nullptr, "fit returned no model");
  return model;
}

arma::mat checked_scores(const Model& model, const Problem& problem) {
  arma::mat scores = model.scores(problem.test);
  const bool rows_fit = scores.n_rows == problem.classes || (scores.n_rows == 1 && problem.classes == 2);
  demand(rows_fit && scores.n_cols == problem.test.n_cols,
         fmt::format("the scores of {} classes for {} rows are a {} by {} matrix", problem.classes,
                     problem.test.n_cols, scores.n_rows, scores.n_cols));
  demand(scores.is_finite(), "a score is not finite");
  const std::vector<ClassId> decisions = model.decide(scores);
  demand(decisions.size() == scores.n_cols, "decide does not give one class for each row");
  for (const ClassId k : decisions) {
    demand(k >= no_class && k < static_cast<ClassId>(problem.classes),
           fmt::format("decide gave the class {}", k));
  }
  return scores;
}

bool agree(const arma::mat& a, const arma::mat& b, double tolerance) {
  return arma::approx_equal(a, b, "absdiff", tolerance * (1 + arma::abs(a).max()));
}

arma::mat contrasts(const arma::mat& scores) {
  if (scores.n_rows == 1) return scores;
  const arma::mat others = scores.tail_rows(scores.n_rows - 1);
  return others.each_row() - scores.row(0);
}

}  // namespace cleave::conformance
