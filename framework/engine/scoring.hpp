#pragma once

// From a model's scores to stored predictions.

#include "engine/result.hpp"

#include <cleave/classifier.hpp>
#include <cleave/table.hpp>
#include <cleave/training.hpp>

#include <span>
#include <vector>

namespace cleave {

// The classifier's model of the training set. A set of one class gets a model that always gives that class.
ModelPtr fit_model(const Classifier& classifier, const TrainingSet& training);

// Turns scores into classes and kept scores, in the dataset's terms, and refuses a model's nonsense.
class Scorer {
 public:
  // `known` is the dataset's class for each of the model's.
  Scorer(const Model& model, std::span<const ClassId> known, std::size_t classes)
      : model_(model), known_(known), classes_(classes) {}

  void decide(const arma::mat& scores, std::span<ClassId> out) const;
  // Writes a value for every class of the dataset. True if they are log-probabilities.
  bool keep(const arma::mat& scores, std::span<double> out) const;

 private:
  const Model& model_;
  std::span<const ClassId> known_;
  std::size_t classes_;
};

// One fold's test rows with their true classes, and room for the rest.
Predictions blank_predictions(const Table& table, const LabelledRows& data, std::span<const RowId> rows,
                              bool keep_scores);

// Fills in the classes, and the scores if there is room for them.
void predict_rows(const Model& model, const TrainingSet& training, std::span<const RowId> rows,
                  Predictions& predictions);

}  // namespace cleave
