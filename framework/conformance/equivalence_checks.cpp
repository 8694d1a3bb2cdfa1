#include "conformance/fits.hpp"

#include <fmt/core.h>

namespace cleave::conformance {
namespace {

bool same_scores(const Model& a, const Model& b, const Problem& problem, double tolerance) {
  return agree(contrasts(a.scores(problem.test)), contrasts(b.scores(problem.test)), tolerance);
}

void check_left_out(const Classifier& classifier, const Problem& problem) {
  const Sample sample = problem.sample();
  const std::unique_ptr<LeaveOneOut> shortcut = classifier.leave_one_out(sample);
  if (!shortcut) return;
  const arma::mat scores = shortcut->scores(problem.train, problem.labels);
  for (std::uint32_t left_out = 0; left_out < 5; ++left_out) {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < sample.size(); ++row) {
      if (row != left_out) kept.push_back(row);
    }
    const arma::mat refitted = classifier.fit(sample.subset(kept))->scores(problem.train.col(left_out));
    demand(!scores.col(left_out).is_finite() ||
               agree(contrasts(refitted), contrasts(scores.col(left_out)), 1e-6),
           "leave_one_out disagrees with a fit without the row");
  }
}

void check_path(const Subject& subject, const Parameter& parameter) {
  const auto own = subject.component.create<Classifier>();
  const Problem problem = ordinary_problem(own->two_classes_only() ? 2 : 3);
  const Sample sample = problem.sample();
  const Value::List values = own->candidates(parameter.name, sample);
  demand(!values.empty() && values.size() <= parameter.own_candidates,
         fmt::format("it offers {} candidates for {}", values.size(), parameter.name));
  std::vector<std::unique_ptr<Classifier>> held;
  std::vector<const Classifier*> settings;
  for (const Value& value : values)
    settings.push_back(
        held.emplace_back(subject.with(parameter.name, value).component.create<Classifier>()).get());
  const std::vector<ModelPtr> models = settings.front()->fit_each(sample, settings);
  demand(models.empty() || models.size() == settings.size(),
         "fit_each does not give a model for each setting");
  for (std::size_t i = 0; i < models.size(); ++i) {
    demand(!models[i] || same_scores(*settings[i]->fit(sample), *models[i], problem, 1e-4),
           fmt::format("fit_each disagrees with fit where {} is {}", parameter.name, values[i].to_string()));
  }
}

void check_shortcuts(const Subject& subject) {
  if (subject.plugin().kind() == PluginKind::wrapper) throw Skipped("a wrapper has none");
  const auto classifier = subject.complete().create<Classifier>();
  const Problem problem = ordinary_problem(3);
  const Sample sample = problem.sample();
  const std::vector<ModelPtr> models = classifier->fit_against_rest(sample);
  demand(models.size() == problem.classes, "fit_against_rest does not give a model for each class");
  for (std::size_t k = 0; k < models.size(); ++k) {
    const ModelPtr plain = classifier->fit(sample.against_rest(static_cast<ClassId>(k)));
    demand(same_scores(*plain, *models[k], problem, 1e-6),
           "fit_against_rest disagrees with fit(sample.against_rest(k))");
  }
  for (const Parameter& parameter : subject.plugin().parameters) {
    if (parameter.own_candidates > 0) check_path(subject, parameter);
  }
  check_left_out(*classifier, ordinary_problem(classifier->two_classes_only() ? 2 : 3));
}

void check_row_weights(const Subject& subject) {
  const Capabilities& declared = subject.plugin().capabilities;
  if (!declared.weights) throw Skipped("it does not take them");
  const ClassifierPtr classifier = as_chain(subject);
  for (const std::size_t classes : {2, 3}) {
    Problem weighted = ordinary_problem(classes);
    Problem copied = weighted;
    copied.labels.clear();
    std::vector<arma::uword> rows;
    for (std::size_t row = 0; row < weighted.labels.size(); ++row) {
      const std::size_t weight = 1 + row % 3 + (weighted.labels[row] == 1 ? 2 : 0);
      weighted.weights.push_back(static_cast<double>(weight));
      rows.insert(rows.end(), weight, row);
      copied.labels.insert(copied.labels.end(), weight, weighted.labels[row]);
    }
    copied.train = weighted.train.cols(arma::uvec(rows));
    const ModelPtr model = fitted(*classifier, weighted, subject.registry);
    checked_scores(*model, weighted);
    demand(declared.depends_on_order ||
               same_scores(*fitted(*classifier, copied, subject.registry), *model, weighted, 1e-4),
           "a row of weight w gives another model than w copies of it");
  }
}

// False if the plugin refuses such numbers, as one for counts may.
bool compare_sparse_form(const Subject& subject, std::size_t classes, double shift) {
  const ClassifierPtr classifier = as_chain(subject);
  Problem problem = ordinary_problem(classes);
  for (arma::mat* rows : {&problem.train, &problem.test}) *rows = rows->clean(1.5) + shift;
  try {
    const arma::mat expected = checked_scores(*fitted(*classifier, problem, subject.registry), problem);
    problem.sparse_shift = shift;
    const arma::mat scores =
        fitted(*classifier, problem, subject.registry)->sparse_scores(sparse_form(problem.test, shift));
    demand(agree(contrasts(expected), contrasts(scores), 1e-3),
           "sparse rows give other scores than the same rows in full");
  } catch (const InputError&) {
    return false;
  }
  return true;
}

void check_sparse_rows(const Subject& subject) {
  if (!subject.plugin().capabilities.sparse) throw Skipped("it does not declare them");
  bool takes_some = false;
  for (const std::size_t classes : {2, 3}) {
    for (const double shift : {0.0, 2.0})
      takes_some = compare_sparse_form(subject, classes, shift) || takes_some;
  }
  demand(takes_some, "it refuses sparse rows, with and without a shift");
}

}  // namespace

std::vector<Check> equivalence_checks() {
  return {
      {"shortcuts", "make the override give what fit gives, or remove it", check_shortcuts},
      {"row weights",
       "use total_weight(), class_counts() and weights(), or declare that the fit depends_on_order",
       check_row_weights},
      {"sparse rows", "add SparseRows::shift() to each row, or do not declare `sparse`", check_sparse_rows}};
}

}  // namespace cleave::conformance
