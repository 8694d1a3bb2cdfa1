#include "conformance/check.hpp"
#include "conformance/problem.hpp"
#include "engine/chain.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cleave::conformance {
namespace {

using ClassifierPtr = std::shared_ptr<const Classifier>;

Problem ordinary_problem(std::size_t classes, std::uint64_t seed = 0) {
  std::vector<std::size_t> class_rows{20, 24, 18};
  class_rows.resize(classes);
  return {class_rows, 3, seed};
}

// The plugin as a config would run it. A wrapper is followed by a classifier that takes any data.
ClassifierPtr as_chain(const Subject& subject) {
  Chain chain{subject.complete()};
  if (subject.plugin().kind() == PluginKind::wrapper) {
    chain.push_back({&subject.registry.at("fisher"), {{"shrinkage", 0.1}}, {}});
  }
  return build_chain(chain, subject.registry).classifier;
}

ModelPtr fitted(const Classifier& classifier, const Problem& problem) {
  Shape shape{problem.labels.size(), problem.train.n_rows, problem.classes};
  for (std::size_t k = 1; k <= problem.classes; ++k) shape.labels.push_back(std::to_string(k));
  classifier.check(shape);
  ModelPtr model = classifier.fit(problem.sample());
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

Exercise prepare_fits(const Subject& subject) {
  return [classifier = as_chain(subject)](std::size_t variant) {
    const Problem problem = ordinary_problem(2 + variant % 2, variant);
    const arma::mat scores = checked_scores(*fitted(*classifier, problem), problem);
    return std::vector<double>(scores.begin(), scores.end());
  };
}

using ModelCheck = void (*)(const Subject&, const Model&, const Problem&);

std::function<void(const Subject&)> on_each_model(ModelCheck check) {
  return [check](const Subject& subject) {
    for (const std::size_t classes : {2, 3}) {
      const Problem problem = ordinary_problem(classes);
      check(subject, *fitted(*as_chain(subject), problem), problem);
    }
  };
}

void check_scores(const Subject& /*subject*/, const Model& model, const Problem& problem) {
  checked_scores(model, problem);
}

// A baseline gets half of these rows wrong, and only a reversed sign does much worse.
void check_orientation(const Subject& subject) {
  const Problem problem = ordinary_problem(2);
  const ModelPtr model = fitted(*as_chain(subject), problem);
  const std::vector<ClassId> decisions = model->decide(checked_scores(*model, problem));
  std::size_t wrong = 0;
  for (std::size_t row = 0; row < decisions.size(); ++row)
    wrong += decisions[row] == 1 - problem.test_labels[row];
  demand(
      4 * wrong <= 3 * decisions.size(),
      fmt::format("{} of {} rows of two well-parted classes go to the other class", wrong, decisions.size()));
}

void check_rows_independent(const Subject& /*subject*/, const Model& model, const Problem& problem) {
  const arma::mat together = checked_scores(model, problem);
  const std::vector<ClassId> decisions = model.decide(together);
  for (std::size_t row = problem.test.n_cols; row-- > 0;) {
    demand(agree(together.col(row), model.scores(problem.test.col(row)), 1e-9),
           "a row scores differently alone than among other rows");
    demand(model.decide(together.col(row)).at(0) == decisions[row],
           "a row's class depends on the other rows");
  }
}

void check_probabilities(const Subject& subject, const Model& model, const Problem& problem) {
  const arma::mat scores = checked_scores(model, problem);
  const arma::mat probabilities = arma::exp(model.log_probabilities(scores));
  if (probabilities.is_empty()) {
    if (problem.classes > 2) return;  // one_vs_rest gives none
    demand(!subject.plugin().capabilities.probabilities,
           "it declares probabilities, but its model gives none");
    throw Skipped("it gives none");
  }
  demand(probabilities.n_rows == problem.classes && probabilities.n_cols == scores.n_cols,
         "log_probabilities does not give a row for each class");
  const std::vector<ClassId> decisions = model.decide(scores);
  for (std::size_t row = 0; row < decisions.size(); ++row) {
    const double sum = arma::accu(probabilities.col(row));
    demand(std::abs(sum - 1) < 1e-9, fmt::format("a row's probabilities sum to {:.6g}", sum));
    demand(decisions[row] == no_class ||
               probabilities(decisions[row], row) >= probabilities.col(row).max() - 1e-12,
           "the predicted class is not the most probable");
  }
}

bool fits_json(const Value& value) {
  if (value.is_list()) return std::all_of(value.list().begin(), value.list().end(), fits_json);
  if (!value.is_map()) return !value.is_number() || std::isfinite(value.number());
  return std::all_of(value.map().begin(), value.map().end(),
                     [](const auto& entry) { return fits_json(entry.second); });
}

void check_saving(const Subject& subject, const Model& model, const Problem& problem) {
  const Value saved = model.save();
  demand(fits_json(saved), "the saved model holds a number that is not finite, which JSON cannot store");
  const ModelPtr loaded = subject.registry.loader().model(saved);
  const arma::mat scores = checked_scores(model, problem);
  demand(agree(scores, loaded->scores(problem.test), 0), "the loaded model gives other scores");
  demand(model.decide(scores) == loaded->decide(scores), "the loaded model predicts other classes");
  demand(arma::approx_equal(model.log_probabilities(scores), loaded->log_probabilities(scores), "absdiff", 0),
         "the loaded model gives other probabilities");
}

// Scores relative to the first class's, since adding the same to all changes nothing.
arma::mat contrasts(const arma::mat& scores) {
  if (scores.n_rows == 1) return scores;
  const arma::mat others = scores.tail_rows(scores.n_rows - 1);
  return others.each_row() - scores.row(0);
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

void check_shortcuts(const Subject& subject) {
  if (subject.plugin().kind() == PluginKind::wrapper) throw Skipped("a wrapper has none");
  const auto classifier = subject.complete().create<Classifier>();
  const Problem problem = ordinary_problem(3);
  const Sample sample = problem.sample();
  const std::vector<ModelPtr> models = classifier->fit_against_rest(sample);
  demand(models.size() == problem.classes, "fit_against_rest does not give a model for each class");
  for (std::size_t k = 0; k < models.size(); ++k) {
    const ModelPtr plain = classifier->fit(sample.against_rest(static_cast<ClassId>(k)));
    demand(agree(contrasts(plain->scores(problem.test)), contrasts(models[k]->scores(problem.test)), 1e-6),
           "fit_against_rest disagrees with fit(sample.against_rest(k))");
  }
  check_left_out(*classifier, ordinary_problem(classifier->two_classes_only() ? 2 : 3));
}

// Awkward data must give finite scores, or be declined with Infeasible.
Check awkward_check(const std::string& name, const std::string& hint, Problem (*make)(std::size_t classes)) {
  return {name, hint + ", or throw cleave::Infeasible for such data", [make](const Subject& subject) {
            for (const std::size_t classes : {2, 3}) {
              const Problem problem = make(classes);
              try {
                checked_scores(*fitted(*as_chain(subject), problem), problem);
              } catch (const Infeasible& reason) {
                throw Skipped(fmt::format("it declines such data: {}", reason.what()));
              }
            }
          }};
}

Problem with_one_feature(std::size_t classes) { return {std::vector<std::size_t>(classes, 20), 1}; }
Problem with_many_features(std::size_t classes) { return {std::vector<std::size_t>(classes, 6), 30}; }

Problem with_constant_feature(std::size_t classes) {
  Problem problem = ordinary_problem(classes);
  problem.train.row(1).fill(7);
  return problem;
}

Problem with_lone_row(std::size_t classes) {
  std::vector<std::size_t> class_rows(classes, 20);
  class_rows.back() = 1;
  return {class_rows, 3};
}

}  // namespace

std::vector<Check> classifier_checks() {
  std::vector<Check> checks{
      {"finite scores", "give a finite score for each class (matrix row) and each data row (matrix column)",
       on_each_model(check_scores)},
      {"orientation", "the largest score wins, and a single function is positive for the second class",
       check_orientation},
      {"rows independent",
       "learn everything in fit, and take no statistic from the rows that are being scored",
       on_each_model(check_rows_independent)},
      {"probabilities", "return cleave::log_softmax(scores), or pass Scores::log_odds to linear_model",
       on_each_model(check_probabilities)},
      {"save and load",
       "save all that scores uses, under a \"type\" that is registered with registry.add_model",
       on_each_model(check_saving)},
      {"shortcuts", "make the override give what fit gives, or remove it", check_shortcuts},
      awkward_check("one feature", "allow for sample.features() == 1", with_one_feature),
      awkward_check("constant feature", "do not divide by a variance of 0", with_constant_feature),
      awkward_check("class of one row", "allow for a class without spread, where N_k - 1 is 0",
                    with_lone_row),
      awkward_check("more features than rows", "shrink the singular scatter or fit on sample.span()",
                    with_many_features)};
  for (Check& check : shared_checks(prepare_fits)) checks.push_back(std::move(check));
  return checks;
}

}  // namespace cleave::conformance
