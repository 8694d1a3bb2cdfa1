#include "engine/evaluation.hpp"

#include "engine/scoring.hpp"

#include <cleave/anatomy.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <chrono>
#include <optional>

namespace cleave {
namespace {

class Stopwatch {
 public:
  double lap() {
    const auto began = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(start_ - began).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// The rows of the folds [first, last) by a closed form, with `refit` marking those that it cannot give.
Evaluation evaluate_closed_form(const LeaveOneOut& form, const Repeat& repeat, std::size_t first,
                                std::size_t last, Keep keep, std::vector<bool>& refit) {
  Stopwatch watch;
  const TrainingSet& all = repeat.all_rows();
  const std::span<const RowId> rows(repeat.test_rows(first).data(), last - first);
  Evaluation evaluation;
  Predictions& predictions = evaluation.predictions;
  predictions = blank_predictions(repeat.table(), repeat.data(), rows, keep.scores);
  predictions.fold_sizes.assign(rows.size(), 1);

  arma::mat scores = all.left_out_scores(form, rows);
  arma::vec counts;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    refit[i] = !scores.col(i).is_finite();
    if (refit[i]) scores.col(i).zeros();
    counts = all.sample().class_counts();
    counts[predictions.truth[i]] -= repeat.data().weight(rows[i]);
    predictions.majorities.push_back(static_cast<ClassId>(counts.index_max()));
  }
  const ModelPtr decider = linear_model(arma::mat(1, scores.n_rows), {}, form.kind());
  const Scorer scorer(*decider, all.classes(), all.classes().size());
  scorer.decide(scores, predictions.predicted);
  predictions.log_probabilities = keep.scores && scorer.keep(scores, predictions.scores);
  evaluation.predict_seconds = watch.lap();
  return evaluation;
}

void replace_row(Evaluation& evaluation, std::size_t index, Evaluation refitted) {
  Predictions& all = evaluation.predictions;
  if (!refitted.failure) {
    Predictions one = std::exchange(refitted.predictions, {});
    if (one.log_probabilities != all.log_probabilities) drop_probabilities(one.log_probabilities ? one : all);
    all.predicted[index] = one.predicted.front();
    std::copy(one.scores.begin(), one.scores.end(), all.scores.data() + index * one.scores.size());
  }
  evaluation.append(refitted);
}

std::optional<Evaluation> try_closed_form(const Learner& learner, const Repeat& repeat, std::size_t first,
                                          std::size_t last, Keep keep) {
  try {
    Stopwatch watch;
    // A closed form gives no weights.
    const bool may_close = learner.classifier() != nullptr && !keep.weights;
    const LeaveOneOut* form = may_close ? repeat.closed_form(*learner.classifier()) : nullptr;
    if (form == nullptr) return std::nullopt;
    const double fit_seconds = watch.lap();
    std::vector<bool> refit(last - first);
    Evaluation evaluation = evaluate_closed_form(*form, repeat, first, last, keep, refit);
    evaluation.fit_seconds = fit_seconds;
    for (std::size_t fold = first; fold < last; ++fold) {
      if (refit[fold - first])
        replace_row(evaluation, fold - first,
                    evaluate_fold(learner, Training(repeat, fold), repeat, fold, keep));
    }
    return evaluation;
  } catch (...) {
    Evaluation failed;
    failed.failure = std::current_exception();
    return failed;
  }
}

// One run of neighbouring folds, whose training sets share most of their moments.
std::vector<Evaluation> evaluate_run(std::span<const Learner* const> learners, const Repeat& repeat,
                                     std::size_t first, std::size_t last, Keep keep) {
  std::vector<Evaluation> evaluations(learners.size());
  std::vector<std::size_t> refitted;
  for (std::size_t i = 0; i < learners.size(); ++i) {
    std::optional<Evaluation> closed = try_closed_form(*learners[i], repeat, first, last, keep);
    closed ? void(evaluations[i] = std::move(*closed)) : refitted.push_back(i);
  }
  std::unique_ptr<const Training> training;
  for (std::size_t fold = first; fold < last && !refitted.empty(); ++fold) {
    // The last training set goes only now, so that the moments it shares with this one stay.
    training = std::make_unique<const Training>(repeat, fold);
    parallel_for(refitted.size(), [&](std::size_t i) {
      Evaluation& evaluation = evaluations[refitted[i]];
      if (!evaluation.failure)
        evaluation.append(evaluate_fold(*learners[refitted[i]], *training, repeat, fold, keep));
    });
  }
  return evaluations;
}

// In the dataset's own features and classes.
std::vector<FoldWeights> fold_weights(const arma::mat& weights, const TrainingSet& training,
                                      std::size_t fold) {
  const std::vector<std::uint32_t> features = training.features();
  std::vector<FoldWeights> functions;
  for (std::size_t k = 0; k < weights.n_cols; ++k) {
    FoldWeights function{
        static_cast<std::uint32_t>(fold + 1), training.classes()[weights.n_cols == 1 ? 1 : k], {}, {}};
    for (const arma::uword j : arma::uvec(arma::find(weights.col(k)))) {
      function.features.push_back(features[j]);
      function.weights.push_back(weights(j, k));
    }
    functions.push_back(std::move(function));
  }
  return functions;
}

void keep_details(Fit fit, const TrainingSet& training, std::size_t fold, Keep keep, Evaluation& evaluation) {
  const auto number = static_cast<std::uint32_t>(fold + 1);
  if (keep.diagnostics) {
    for (const Diagnostic& diagnostic : fit.model->diagnostics())
      evaluation.diagnostics.push_back({number, diagnostic});
    evaluation.path = std::move(fit.path);
    for (PathPoint& point : evaluation.path) point.fold = number;
  }
  if (!keep.weights && !keep.feature_counts) return;
  const std::optional<arma::mat> weights = standardized_weights(*fit.model, training.sample());
  if (weights && keep.weights) evaluation.weights = fold_weights(*weights, training, fold);
  if (weights && keep.feature_counts)
    evaluation.features = {static_cast<double>(arma::accu(arma::any(*weights, 1)))};
}

}  // namespace

Shape shape_of(const Table& table, std::size_t training_rows) {
  const SparseRows* sparse = table.values.sparse();
  return {.rows = training_rows,
          .features = table.values.columns(),
          .classes = table.classes.size(),
          .labels = table.classes,
          .weighted = !table.weights.empty(),
          .nonzeros = sparse != nullptr ? std::max<std::size_t>(sparse->nonzeros(), 1) : 0};
}

Fit PlainLearner::fit(const Training& training, Keep /*keep*/) const {
  return {fit_model(*classifier_, training.set())};
}

void Evaluation::append(const Evaluation& more) {
  if (!failure) failure = more.failure;
  const auto extend = [](auto& items, const auto& added) {
    items.insert(items.end(), added.begin(), added.end());
  };
  cleave::append(predictions, more.predictions);
  extend(diagnostics, more.diagnostics);
  extend(weights, more.weights);
  extend(path, more.path);
  extend(features, more.features);
  fit_seconds += more.fit_seconds;
  predict_seconds += more.predict_seconds;
}

Evaluation evaluate_fold(const Learner& learner, const Training& training, const Repeat& repeat,
                         std::size_t fold, Keep keep) {
  Evaluation evaluation;
  try {
    Stopwatch watch;
    Fit fit = learner.fit(training, keep);
    evaluation.fit_seconds = watch.lap();
    const TrainingSet& set = training.set();
    const std::span<const RowId> rows = repeat.test_rows(fold);
    evaluation.predictions = blank_predictions(repeat.table(), repeat.data(), rows, keep.scores);
    evaluation.predictions.majorities = {set.classes()[set.sample().class_counts().index_max()]};
    predict_rows(*fit.model, set, rows, evaluation.predictions);
    evaluation.predict_seconds = watch.lap();
    keep_details(std::move(fit), set, fold, keep, evaluation);
  } catch (...) {
    evaluation.failure = std::current_exception();
  }
  return evaluation;
}

std::vector<Evaluation> evaluate_folds(std::span<const Learner* const> learners, const Repeat& repeat,
                                       std::size_t first, std::size_t last, Keep keep) {
  const std::size_t run = std::clamp<std::size_t>((last - first) / 64 * 16, 1, 128);
  std::vector<std::vector<Evaluation>> runs((last - first + run - 1) / run);
  parallel_for(runs.size(), [&](std::size_t i) {
    runs[i] = evaluate_run(learners, repeat, first + i * run, std::min(first + (i + 1) * run, last), keep);
  });
  for (std::size_t i = 1; i < runs.size(); ++i) {
    for (std::size_t learner = 0; learner < learners.size(); ++learner)
      runs[0][learner].append(runs[i][learner]);
  }
  return std::move(runs[0]);
}

}  // namespace cleave
