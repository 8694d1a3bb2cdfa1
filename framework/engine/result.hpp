#pragma once

#include <cleave/diagnostics.hpp>
#include <cleave/metric.hpp>
#include <cleave/types.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

// The test rows of a batch, fold after fold, and in each fold by rising row number.
struct Predictions {
  std::vector<std::uint32_t> fold_sizes;
  std::vector<ClassId> majorities;    // for each fold, the heaviest class of its training set
  std::vector<std::uint32_t> rows;    // numbers in the data file, from 1
  std::vector<std::uint32_t> groups;  // empty if the dataset has none
  std::vector<double> weights;        // likewise
  std::vector<ClassId> truth;
  std::vector<ClassId> predicted;  // no_class where rejected
  std::vector<double> scores;      // if kept, one per class for each row, as in Outcomes
  bool log_probabilities = false;  // what the scores are
};

// The rows from `first`, as a metric takes them.
Outcomes outcomes_of(const Predictions& predictions, std::size_t classes, std::span<const double> costs,
                     std::size_t first, std::size_t count);
std::vector<Outcomes> outcomes_by_fold(const Predictions& predictions, std::size_t classes,
                                       std::span<const double> costs);

// Turns log-probabilities into log-odds, which rank rows as plain scores do.
void drop_probabilities(Predictions& predictions);

// Adds later folds. The scores stay log-probabilities only if both sides' are.
void append(Predictions& predictions, const Predictions& more);

// With its label, the key of the diagnostic that holds a tuned parameter's choice.
inline constexpr std::string_view tuned_prefix = "tuned.";

struct FoldDiagnostic {
  std::uint32_t fold = 1;
  Diagnostic diagnostic;
};

// The standardised weights of one of a fold's linear functions, without the zeros.
struct FoldWeights {
  std::uint32_t fold = 1;
  ClassId of_class = 0;                 // with two classes, the positive one
  std::vector<std::uint32_t> features;  // rising indices into PlannedDataset::feature_names
  std::vector<double> weights;
};

// How one candidate did in a fold's tuning, where a single number is tuned.
struct PathPoint {
  std::uint32_t fold = 1;
  std::uint32_t position = 1;  // among the candidates
  double value = 0;
  double score = 0;     // of the tuning metric
  double features = 0;  // in use, averaged over the inner folds; NaN unless weights are kept
};

// One method on one batch.
struct Result {
  enum class Status : std::uint8_t {
    done,
    skipped,  // a grid point that a training set could not meet: final, and no failure
    error,    // the fit threw, or gave a score that is not finite
    out_of_memory,
    crashed,
    timeout,
  };

  Status status = Status::done;
  std::string message;  // why, unless done

  // For each fold, a value of each of the plan's metrics: NaN where undefined, and possibly infinite.
  // For each permutation, the mean over all its folds, or the pooled value if a fold's is undefined.
  std::vector<double> values;
  double fit_seconds = 0;  // for the whole batch
  double predict_seconds = 0;
  std::vector<FoldDiagnostic> diagnostics;  // none for permutations
  Predictions predictions;                  // likewise
  std::vector<FoldWeights> weights;         // only if the plan keeps them, and the model is linear
  std::vector<PathPoint> path;
};

Result failed_result(Result::Status status, std::string message);

}  // namespace cleave
