#include "engine/tuner.hpp"

#include "engine/measures.hpp"
#include "engine/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

// A candidate's inner validation so far.
struct Trial {
  std::vector<Predictions> repeats;
  std::vector<double> features;  // in use, for each fit that counted them
  std::exception_ptr failure;
};

bool is_infeasible(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Infeasible&) {
    return true;
  } catch (...) {
    return false;
  }
}

// Renumbers the classes to those of the outer training set: a class-averaged metric would be undefined on
// one that it lacks.
void keep_classes(const std::vector<ClassId>& kept, std::size_t classes, Predictions& predictions) {
  if (kept.size() == classes) return;
  std::vector<ClassId> renumbered(classes, no_class);
  for (std::size_t k = 0; k < kept.size(); ++k) renumbered[kept[k]] = static_cast<ClassId>(k);
  for (ClassId& k : predictions.truth) k = renumbered[k];
  for (ClassId& k : predictions.predicted) k = k == no_class ? k : renumbered[k];
  std::vector<double> scores;
  for (std::size_t first = 0; first < predictions.scores.size(); first += classes) {
    for (const ClassId k : kept) scores.push_back(predictions.scores[first + k]);
  }
  predictions.scores = std::move(scores);
}

// Fails the trials that the inner folds cannot meet. True if the others all give probabilities.
bool check_trials(const std::vector<BuiltCandidate>& candidates, const Shape& shape,
                  std::vector<Trial>& trials) {
  bool probabilities = true;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    try {
      probabilities = candidates[i].chain.check(shape).probabilities && probabilities;
    } catch (const Infeasible&) {
      trials[i].failure = std::current_exception();
    }
  }
  return probabilities;
}

void run_trials(const std::vector<BuiltCandidate>& candidates, const Repeat& repeat, Keep keep, bool reuse,
                std::vector<Trial>& trials) {
  std::vector<const BuiltCandidate*> running;
  std::vector<ClassifierPtr> classifiers;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (trials[i].failure) continue;
    running.push_back(&candidates[i]);
    classifiers.push_back(candidates[i].chain.classifier());
  }
  if (reuse) classifiers = sharing_fits(running);
  const std::vector<PlainLearner> plain(classifiers.begin(), classifiers.end());
  std::vector<const Learner*> learners(plain.size());
  for (std::size_t i = 0; i < plain.size(); ++i) learners[i] = &plain[i];
  std::vector<Evaluation> evaluations = evaluate_folds(learners, repeat, 0, repeat.size(), keep);
  for (std::size_t i = 0; i < running.size(); ++i) {
    Trial& trial = trials[static_cast<std::size_t>(running[i] - candidates.data())];
    trial.failure = evaluations[i].failure;
    trial.repeats.push_back(std::move(evaluations[i].predictions));
    trial.features.insert(trial.features.end(), evaluations[i].features.begin(),
                          evaluations[i].features.end());
  }
}

// Repeats test the same rows again, so only one repeat's folds count towards the error.
double standard_error(const Measures& measures, const Trial& trial, std::size_t classes,
                      std::span<const double> costs) {
  arma::running_stat<double> values;
  for (const Predictions& repeat : trial.repeats) {
    for (const double value : measures.per_fold(repeat, classes, costs)) {
      if (std::isfinite(value)) values(value);
    }
  }
  return values.count() < 2
             ? 0
             : values.stddev() / std::sqrt(values.count() / static_cast<double>(trial.repeats.size()));
}

// The earliest candidate that the rule accepts; nothing if none has a merit.
template <class StandardError>
std::optional<std::size_t> pick(const std::vector<double>& merits, Tuning::Rule rule,
                                const StandardError& standard_error_of) {
  constexpr double tie = 1e-12;
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < merits.size(); ++i) {
    if (!std::isnan(merits[i]) && (!best || merits[i] > merits[*best] + tie)) best = i;
  }
  if (!best || rule == Tuning::Rule::best) return best;
  const double enough = merits[*best] - standard_error_of(*best) - tie;
  const auto accepted =
      std::find_if(merits.begin(), merits.end(), [&](double merit) { return merit >= enough; });
  return static_cast<std::size_t>(accepted - merits.begin());
}

std::vector<PathPoint> path_of(const std::vector<BuiltCandidate>& candidates,
                               const std::vector<Trial>& trials, const std::vector<double>& scores) {
  std::vector<PathPoint> path;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::vector<Choice>& tuned = candidates[i].spec.tuned;
    if (tuned.size() != 1 || !tuned.front().value.is_number() || std::isnan(scores[i])) continue;
    const std::vector<double>& counts = trials[i].features;
    path.push_back({1, static_cast<std::uint32_t>(i + 1), tuned.front().value.number(), scores[i],
                    counts.empty() ? arma::datum::nan : arma::mean(arma::vec(counts))});
  }
  return path;
}

}  // namespace

Tuner::Verdict Tuner::choose(const std::vector<BuiltCandidate>& candidates, const Training& training,
                             bool count_features) const {
  std::vector<Trial> trials(candidates.size());
  bool probabilities = false;
  for (std::size_t number = 0; number < validation_.repeats(); ++number) {
    const Repeat repeat(training.table(), *training.inner_folds(number));
    probabilities =
        check_trials(candidates, shape_of(repeat.table(), repeat.smallest_training_size()), trials);
    const bool needs_scores = planned_metric(validation_.metrics(probabilities).front()).traits.needs_scores;
    run_trials(candidates, repeat, {.scores = needs_scores, .feature_counts = count_features}, reuse_,
               trials);
  }
  const auto has_failed = [](const Trial& trial) { return trial.failure != nullptr; };
  if (std::all_of(trials.begin(), trials.end(), has_failed)) std::rethrow_exception(trials.front().failure);

  Verdict verdict;
  const std::vector<ClassId>& classes = training.set().classes();
  const arma::mat costs = training.set().sample().costs().t();
  const std::span<const double> cost_list(costs.memptr(), costs.n_elem);
  bool some_failed = false;
  for (Trial& trial : trials) {
    some_failed = some_failed || (trial.failure && !is_infeasible(trial.failure));
    if (trial.failure) continue;
    for (Predictions& repeat : trial.repeats) keep_classes(classes, training.data().classes(), repeat);
  }
  if (some_failed) verdict.attentions.emplace_back("a tuning candidate failed, and was passed over");

  const std::vector<Component>& metrics = validation_.metrics(probabilities);
  for (const Component& component : metrics) {
    const PlannedMetric metric = planned_metric(component);
    const Measures measures({metric}, registry_);
    std::vector<double> scores(trials.size(), arma::datum::nan);
    std::vector<double> merits = scores;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (!trials[i].failure)
        scores[i] = measures.overall(trials[i].repeats, classes.size(), cost_list).front();
      merits[i] = metric.traits.higher_is_better ? scores[i] : -scores[i];
    }
    const std::optional<std::size_t> chosen = pick(merits, validation_.rule(), [&](std::size_t best) {
      return standard_error(measures, trials[best], classes.size(), cost_list);
    });
    if (!chosen) continue;
    verdict.chosen = *chosen;
    if (&component == &metrics.front()) {
      verdict.path = path_of(candidates, trials, scores);
    } else {
      verdict.attentions.push_back(fmt::format("tuned for {}, since {} was undefined on the inner folds",
                                               metric.name, metrics.front().plugin->name));
    }
    return verdict;
  }
  throw std::runtime_error(
      fmt::format("the tuning metric {} is undefined for every candidate", metrics.front().plugin->name));
}

}  // namespace cleave
