#pragma once

#include "engine/repeat.hpp"
#include "engine/result.hpp"

#include <exception>
#include <span>
#include <vector>

namespace cleave {

struct Keep {
  bool scores = false;
  bool diagnostics = false;     // and the path of a tuned fit
  bool weights = false;         // of a linear model
  bool feature_counts = false;  // how many of those weights are not 0
};

struct Fit {
  ModelPtr model;
  std::vector<PathPoint> path{};
};

// Whatever makes a model of a training set: a chain, or a method that first tunes its chain.
class Learner {
 public:
  virtual ~Learner() = default;
  virtual Fit fit(const Training& training, Keep keep) const = 0;
  // The classifier, if that is all there is to it, since it may have a closed form for leave-one-out.
  virtual const Classifier* classifier() const = 0;
};

class PlainLearner : public Learner {
 public:
  explicit PlainLearner(std::shared_ptr<const Classifier> classifier) : classifier_(std::move(classifier)) {}

  Fit fit(const Training& training, Keep keep) const override;
  const Classifier* classifier() const override { return classifier_.get(); }

 private:
  std::shared_ptr<const Classifier> classifier_;
};

// What a learner made of some folds.
struct Evaluation {
  Predictions predictions;
  std::vector<FoldDiagnostic> diagnostics;
  std::vector<FoldWeights> weights;
  std::vector<PathPoint> path;
  std::vector<double> features;  // in use, for each fold that counted them
  double fit_seconds = 0;
  double predict_seconds = 0;
  std::exception_ptr failure;  // if set, the rest is incomplete

  void append(const Evaluation& more);
};

Shape shape_of(const Table& table, std::size_t training_rows);

// Fits on one fold's training set and predicts its test rows. Folds count from 0.
Evaluation evaluate_fold(const Learner& learner, const Training& training, const Repeat& repeat,
                         std::size_t fold, Keep keep);

// Each learner on the folds [first, last), in parallel. The learners share each training set.
std::vector<Evaluation> evaluate_folds(std::span<const Learner* const> learners, const Repeat& repeat,
                                       std::size_t first, std::size_t last, Keep keep);

}  // namespace cleave
