#include "conformance/fits.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cleave::conformance {
namespace {

Exercise prepare_fits(const Subject& subject) {
  return [classifier = as_chain(subject), &registry = subject.registry](std::size_t variant) {
    const Problem problem = ordinary_problem(2 + variant % 2, variant);
    const arma::mat scores = checked_scores(*fitted(*classifier, problem, registry), problem);
    return std::vector<double>(scores.begin(), scores.end());
  };
}

using ModelCheck = void (*)(const Subject&, const Model&, const Problem&);

std::function<void(const Subject&)> on_each_model(ModelCheck check) {
  return [check](const Subject& subject) {
    for (const std::size_t classes : {2, 3}) {
      const Problem problem = ordinary_problem(classes);
      check(subject, *fitted(*as_chain(subject), problem, subject.registry), problem);
    }
  };
}

void check_scores(const Subject& /*subject*/, const Model& model, const Problem& problem) {
  checked_scores(model, problem);
}

// A baseline gets half of these rows wrong, and only a reversed sign does much worse.
void check_orientation(const Subject& subject) {
  const Problem problem = ordinary_problem(2);
  const ModelPtr model = fitted(*as_chain(subject), problem, subject.registry);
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
    // A wrapper may move the cut.
    demand(decisions[row] == no_class || subject.plugin().kind() == PluginKind::wrapper ||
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
  if (!subject.plugin().capabilities.savable) throw Skipped("it declares that it cannot be saved");
  const Value saved = model.save();
  demand(fits_json(saved), "the saved model holds a number that is not finite, which JSON cannot store");
  const ModelPtr loaded = subject.registry.loader().model(saved);
  const arma::mat scores = checked_scores(model, problem);
  demand(agree(scores, loaded->scores(problem.test), 0), "the loaded model gives other scores");
  demand(model.decide(scores) == loaded->decide(scores), "the loaded model predicts other classes");
  demand(arma::approx_equal(model.log_probabilities(scores), loaded->log_probabilities(scores), "absdiff", 0),
         "the loaded model gives other probabilities");
}

// Awkward data must give finite scores, or be declined with Infeasible.
Check awkward_check(const std::string& name, const std::string& hint, Problem (*make)(std::size_t classes)) {
  return {name, hint + ", or throw cleave::Infeasible for such data", [make](const Subject& subject) {
            for (const std::size_t classes : {2, 3}) {
              const Problem problem = make(classes);
              try {
                checked_scores(*fitted(*as_chain(subject), problem, subject.registry), problem);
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
      awkward_check("one feature", "allow for sample.features() == 1", with_one_feature),
      awkward_check("constant feature", "do not divide by a variance of 0", with_constant_feature),
      awkward_check("class of one row", "allow for a class without spread, where N_k - 1 is 0",
                    with_lone_row),
      awkward_check("more features than rows", "shrink the singular scatter or fit on sample.span()",
                    with_many_features)};
  for (Check& check : equivalence_checks()) checks.push_back(std::move(check));
  for (Check& check : shared_checks(prepare_fits)) checks.push_back(std::move(check));
  return checks;
}

}  // namespace cleave::conformance
