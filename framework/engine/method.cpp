#include "engine/method.hpp"

#include "engine/scoring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave {
namespace {

// A candidate's inner validation so far.
struct Trial {
  std::vector<Predictions> repeats;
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

void run_trials(const std::vector<ChainLearner>& candidates, const Repeat& repeat, Keep keep,
                std::vector<Trial>& trials) {
  std::vector<const Learner*> learners;
  std::vector<Trial*> running;
  const Shape shape = shape_of(repeat.table(), repeat.smallest_training_size());
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    try {
      candidates[i].classifier()->check(shape);
    } catch (const Infeasible&) {
      trials[i].failure = std::current_exception();
    }
    if (trials[i].failure) continue;
    learners.push_back(&candidates[i]);
    running.push_back(&trials[i]);
  }
  std::vector<Evaluation> evaluations = evaluate_folds(learners, repeat, 0, repeat.folds(), keep);
  for (std::size_t i = 0; i < running.size(); ++i) {
    running[i]->failure = evaluations[i].failure;
    running[i]->repeats.push_back(std::move(evaluations[i].predictions));
  }
}

}  // namespace

PlannedMetric planned_metric(const Component& metric) {
  return {metric.plugin->name, metric.create<Metric>()->traits(), metric.values};
}

Shape shape_of(const Table& table, std::size_t training_rows) {
  return {training_rows, table.values.columns(), table.classes.size(), table.classes};
}

ModelPtr ChainLearner::fit(const Training& training) const {
  return fit_model(*chain_.classifier, training.set());
}

Method::Method(const MethodSpec& spec, const Tuning& tuning, const Registry& registry)
    : validation_(tuning.validation), metric_(planned_metric(tuning.metric)), measures_({metric_}, registry) {
  for (const Candidate& candidate : spec.candidates) candidates_.emplace_back(candidate, registry);
}

Method::Ranking Method::rank_candidates(const Training& training) const {
  std::vector<Trial> trials(candidates_.size());
  for (std::size_t number = 0; number < validation_.repeats; ++number) {
    run_trials(candidates_, *training.inner_repeat(validation_, number), {.scores = measures_.need_scores()},
               trials);
  }
  const std::vector<ClassId>& classes = training.set().classes();
  Ranking ranking;
  std::optional<double> best;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (trials[i].failure) {
      ranking.some_failed = ranking.some_failed || !is_infeasible(trials[i].failure);
      continue;
    }
    for (Predictions& repeat : trials[i].repeats) keep_classes(classes, training.data().classes(), repeat);
    const double value = measures_.overall(trials[i].repeats, classes.size(), {}).front();
    const double merit = metric_.traits.higher_is_better ? value : -value;
    if (std::isnan(merit) || (best && !(merit > *best + 1e-12))) continue;
    best = merit;
    ranking.best = i;
  }
  if (best) return ranking;
  if (std::all_of(trials.begin(), trials.end(),
                  [](const Trial& trial) { return trial.failure != nullptr; })) {
    std::rethrow_exception(trials.front().failure);
  }
  throw std::runtime_error(
      fmt::format("the tuning metric {} is undefined for every candidate", metric_.name));
}

ModelPtr Method::fit(const Training& training) const {
  if (!is_tuned() || training.set().classes().size() == 1) return candidates_.front().fit(training);
  const Ranking ranking = rank_candidates(training);
  const ChainLearner& chosen = candidates_[ranking.best];
  ModelPtr model = chosen.fit(training);
  for (const Choice& choice : chosen.choices()) {
    const std::string key = "tuned." + choice.label;
    const Value& value = choice.value;
    value.is_number() ? model->record(key, value.number())
                      : model->record(key, value.is_text() ? value.text() : value.to_string());
  }
  if (ranking.some_failed) model->attention("a tuning candidate failed, and was passed over");
  return model;
}

}  // namespace cleave
