#pragma once

#include "engine/plan.hpp"
#include "engine/result.hpp"

#include <cleave/types.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace cleave {

// Stands for every number that is undefined or not there yet: SQL's NULL.
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

inline bool is_failure(Result::Status status) {
  return status != Result::Status::done && status != Result::Status::skipped;
}

// Asked again and again while another program has the database locked: whether to go on waiting.
using Patience = std::function<bool(double seconds_waited)>;

// Each of a plan's metrics on all the test rows of one repeat.
using Pool = std::function<std::vector<double>(const Plan&, const PlannedDataset&, const Predictions&)>;

// One method on one dataset of a plan, by their indices.
struct SeriesRef {
  const Plan& plan;
  std::size_t dataset = 0;
  std::size_t method = 0;

  const PlannedDataset& data() const { return plan.datasets[dataset]; }
  const Series& series() const { return data().series[method]; }
};

// One call of `cleave run`. The config's text and the hashes of data and binaries are in its Plan.
struct RunRecord {
  std::string uid;  // the same in every database that the run is merged into
  std::string experiment;
  std::string config_path;
  std::string started;               // UTC: "2030-01-31T09:30:00Z"
  double seconds = 0;                // until its last commit
  std::string state = "unfinished";  // or "finished" or "interrupted"
  std::size_t computed = 0;          // results, failed ones included
  std::size_t failed = 0;
  std::size_t reused = 0;  // results that were stored before
  std::string shard;       // "2/8", or empty
  std::size_t threads = 1;
  std::size_t ranks = 1;
  std::string host;
  std::string version;    // cleave's
  std::string libraries;  // "Armadillo 11.4.2, SQLite 3.40.1, OpenBLAS 0.3.21 ..."
  std::string blas_kernel;
};

struct StoredResult {
  Result result;
  std::int64_t run = 0;  // its id in this database
};

// All three are no_value unless every fold is done. So are mean and sd if the metric is undefined on a fold.
struct MetricSummary {
  double mean = no_value;
  double sd = no_value;
  double pooled = no_value;
};

// The results that failed, or were skipped, for one reason.
struct Problem {
  Result::Status status = Result::Status::error;
  std::string message;
  std::size_t folds = 0;
  std::size_t permutations = 0;
};

// How far one method has got on one dataset. The counts are of folds, over all repeats.
struct SeriesSummary {
  std::size_t done = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  std::size_t missing = 0;
  std::vector<Problem> problems;       // in the order first met
  std::vector<MetricSummary> metrics;  // one for each of the plan's
  double fit_seconds = 0;              // summed over the folds that are done
  double predict_seconds = 0;

  bool complete() const { return failed + skipped + missing == 0; }
};

// The diagnostics of one method on one dataset, in the order first met.
struct DiagnosticSummary {
  struct Range {
    std::string key;
    double low = 0;
    double high = 0;
    double mean = 0;
    std::size_t folds = 0;
  };
  struct Tally {
    std::string key;
    std::string text;
    std::size_t folds = 0;
  };

  std::vector<Range> ranges;   // of each key that has numbers
  std::vector<Tally> tallies;  // of each text, "attention" included, and of each "tuned.*" choice
};

// Rows over all complete repeats. Pairs of classes that never occur are left out.
struct ConfusionCount {
  ClassId truth = 0;
  ClassId predicted = 0;  // no_class where rejected
  double weight = 0;      // the rows, each as often as its weight
};

struct PermutationTest {
  double observed = no_value;
  double p = no_value;  // no_value until every fold and permutation is done, or under `no_permutations`
};

}  // namespace cleave
