#include "engine/scoring.hpp"

#include <cleave/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>

namespace cleave {
namespace {

class OnlyClass : public Model {
 public:
  arma::mat scores(const arma::mat& rows) const override { return arma::zeros(1, rows.n_cols); }
  arma::mat log_probabilities(const arma::mat& scores) const override { return scores; }
};

}  // namespace

ModelPtr fit_model(const Classifier& classifier, const TrainingSet& training) {
  if (training.classes().size() == 1) {
    ModelPtr model = std::make_shared<OnlyClass>();
    model->attention("a training set held only one class");
    return model;
  }
  ModelPtr model = classifier.fit(training.sample());
  if (!model) throw std::runtime_error("the fit gave no model");
  return model;
}

void Scorer::decide(const arma::mat& scores, std::span<ClassId> out) const {
  if (scores.n_cols != out.size() ||
      (scores.n_rows != known_.size() && (scores.n_rows != 1 || known_.size() != 2))) {
    throw std::runtime_error(fmt::format("the model gave {} x {} scores for {} classes and {} rows",
                                         scores.n_rows, scores.n_cols, known_.size(), out.size()));
  }
  if (!scores.is_finite()) throw std::runtime_error("the model gave a score that is not finite");
  const std::vector<ClassId> decided = model_.decide(scores);
  if (decided.size() != out.size()) throw std::runtime_error("the model did not decide each row");
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (decided[i] != no_class && static_cast<std::size_t>(decided[i]) >= known_.size()) {
      throw std::runtime_error(
          fmt::format("the model chose class {}, but it has {}", decided[i], known_.size()));
    }
    out[i] = decided[i] == no_class ? no_class : known_[decided[i]];
  }
}

bool Scorer::keep(const arma::mat& scores, std::span<double> out) const {
  arma::mat values = model_.log_probabilities(scores);
  const bool has_probabilities = !values.is_empty();
  if (has_probabilities &&
      (values.n_rows != known_.size() || values.n_cols != scores.n_cols || values.has_nan())) {
    throw std::runtime_error("the model did not give a log-probability for each class and row");
  }
  if (!has_probabilities) values = scores;
  if (!has_probabilities && known_.size() == 2) {
    // Only g, the difference of the two, ranks rows.
    const arma::rowvec half = 0.5 * (scores.n_rows == 1 ? scores : arma::mat(scores.row(1) - scores.row(0)));
    values = arma::join_cols(-half, half);
  }
  std::fill(out.begin(), out.end(), -HUGE_VAL);
  for (std::size_t i = 0; i < values.n_cols; ++i) {
    for (std::size_t k = 0; k < known_.size(); ++k) out[i * classes_ + known_[k]] = values.at(k, i);
  }
  return has_probabilities;
}

Predictions blank_predictions(const Table& table, const LabelledRows& data, std::span<const RowId> rows,
                              bool keep_scores) {
  Predictions predictions;
  predictions.fold_sizes = {static_cast<std::uint32_t>(rows.size())};
  predictions.rows.resize(rows.size());
  predictions.truth.resize(rows.size());
  const std::vector<ClassId>& labels = data.labels();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    predictions.rows[i] = table.row_number(rows[i]);
    predictions.truth[i] = labels[rows[i]];
    if (!table.groups.empty()) predictions.groups.push_back(table.groups.codes[rows[i]]);
    if (!table.weights.empty()) predictions.weights.push_back(data.weight(rows[i]));
  }
  predictions.predicted.resize(rows.size());
  predictions.scores.resize(keep_scores ? rows.size() * table.classes.size() : 0);
  return predictions;
}

void predict_rows(const Model& model, const TrainingSet& training, std::span<const RowId> rows,
                  Predictions& predictions) {
  const std::size_t classes = predictions.scores.size() / rows.size();
  const Scorer scorer(model, training.classes(), classes);
  const std::size_t block = training.block_rows();
  const std::size_t chunk = 4 * block;
  std::atomic<bool> has_probabilities = classes > 0;
  parallel_for((rows.size() + chunk - 1) / chunk, [&](std::size_t i) {
    for (std::size_t first = i * chunk; first < std::min((i + 1) * chunk, rows.size()); first += block) {
      const std::size_t count = std::min(block, rows.size() - first);
      const arma::mat scores = training.scores(model, rows.subspan(first, count));
      scorer.decide(scores, std::span(predictions.predicted).subspan(first, count));
      if (classes > 0 &&
          !scorer.keep(scores, std::span(predictions.scores).subspan(first * classes, count * classes))) {
        has_probabilities = false;
      }
    }
  });
  predictions.log_probabilities = has_probabilities;
}

}  // namespace cleave
