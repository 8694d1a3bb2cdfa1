#pragma once

#include "engine/repeat.hpp"
#include "engine/result.hpp"

#include <exception>
#include <span>
#include <vector>

namespace cleave {

// Whatever makes a model of a training set: a chain, or a method that first tunes its chain.
class Learner {
 public:
  virtual ~Learner() = default;
  virtual ModelPtr fit(const Training& training) const = 0;
  // The classifier, if that is all there is to it, since it may have a closed form for leave-one-out.
  virtual const Classifier* classifier() const = 0;
};

// What a learner made of some folds.
struct Evaluation {
  Predictions predictions;
  std::vector<FoldDiagnostic> diagnostics;
  double fit_seconds = 0;
  double predict_seconds = 0;
  std::exception_ptr failure;  // if set, the rest is incomplete

  void append(const Evaluation& more);
};

struct Keep {
  bool scores = false;
  bool diagnostics = false;
};

// Fits on one fold's training set and predicts its test rows. Folds count from 0.
Evaluation evaluate_fold(const Learner& learner, const Training& training, const Repeat& repeat,
                         std::size_t fold, Keep keep);

// Each learner on the folds [first, last), in parallel. The learners share each training set.
std::vector<Evaluation> evaluate_folds(std::span<const Learner* const> learners, const Repeat& repeat,
                                       std::size_t first, std::size_t last, Keep keep);

}  // namespace cleave
