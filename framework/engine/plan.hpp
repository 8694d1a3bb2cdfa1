#pragma once

#include "config/experiment.hpp"

#include <cleave/hash.hpp>
#include <cleave/metric.hpp>
#include <cleave/splits.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace cleave {

// The work that one result covers. Repeats, folds and permutations count from 1.
struct Batch {
  enum class Kind : std::uint8_t { folds, permutations };

  Kind kind = Kind::folds;
  std::uint32_t repeat = 1;  // for permutations, the last: each of them runs all the repeats
  std::uint32_t first = 1;   // the first fold or permutation
  std::uint32_t count = 1;   // more than one fold only under leave-one-out

  bool operator==(const Batch&) const = default;
};

struct PlannedParameter {
  enum class Role : std::uint8_t { fixed, grid, tuned };

  std::size_t stage = 0;  // from 1; 0 for a dataset's or validation's parameter
  std::string plugin;
  std::string name;
  Value value;  // for a tuned parameter, the list of its candidates
  Role role = Role::fixed;
};

struct PlannedMethod {
  std::string name;
  std::string family;               // the name without its grid point
  std::vector<std::string> stages;  // the plugins' names
  std::vector<PlannedParameter> parameters;
};

// One method on one dataset. A result is named by its series' key and its Batch. The key hashes the parsed
// data, the splits, the resolved chain with its tuning, the seed, reuse, the metrics, what is kept and the
// binaries. It holds no name or path, nor the number of repeats or permutations, so those can be raised.
// Two series of one plan can have the same key.
struct Series {
  Hash key;
  std::string skipped;      // why the dataset cannot meet this grid point; empty if it can
  std::size_t memory = 0;   // bytes that one of its fits needs
  std::string tuned_for{};  // the metric that its tuning optimises; empty if it has no `tune`
  Hash fit_key{};           // as `key`, but without the metrics and the scores: equal ones predict alike
  std::size_t fallback_memory = 0;  // more, if the rows are ill-conditioned
  std::size_t width = 1;            // the fits that one of its folds can have under way at once
};

struct PlannedDataset {
  std::string name;
  std::string family;                        // the name without its grid point
  std::vector<PlannedParameter> grid_point;  // a learning curve's position
  std::string source;                        // the file, or the plugin's name
  Hash data;
  Hash splits;  // results can be paired only if this and `data` are equal
  Hash origin;  // equal for datasets read from the same bytes, which are not independent
  std::size_t rows = 0;
  std::size_t features = 0;
  std::vector<std::string> classes;  // the positive class is last
  std::vector<std::size_t> class_rows;
  std::vector<std::string> groups;  // the names that Predictions::groups indexes
  std::vector<std::string> notes;
  std::vector<std::string> cautions;       // why its scores may flatter: the leaderboard shows them
  std::vector<std::string> feature_names;  // only if the plan keeps weights
  std::vector<double> costs;               // as in Table
  bool weighted = false;
  std::string no_permutations;  // why the plan's permutation test cannot be made here; empty if it can

  std::string scheme;  // the split plugin's name
  Evidence evidence = Evidence::folds;
  bool ordered = false;    // as in SplitTraits
  std::string validation;  // in words: "10-fold cross-validation, 5 repeats"
  std::uint32_t repeats = 1;
  std::uint32_t folds = 1;  // in each repeat; 1 for holdout, a test file and resubstitution
  double train_rows = 0;    // averaged over the folds
  double test_rows = 0;

  std::size_t table_memory = 0;   // bytes held for the whole run
  std::size_t repeat_memory = 0;  // bytes that the tasks of one repeat share
  std::vector<Batch> batches;     // by repeat and fold, then the permutations
  std::vector<Series> series;     // one for each of the plan's methods
};

struct PlannedMetric {
  std::string name;
  MetricTraits traits;
  Value::Map parameters;
};

struct PlannedBinary {
  std::string path;
  Hash hash;
};

// All the results that an experiment asks for, and where they came from.
struct Plan {
  std::string experiment;
  bool named_after_file = false;
  std::string config_path;
  std::string config_text;
  std::uint64_t seed = 0;
  bool reuse = true;
  bool keeps_scores = false;
  bool keeps_weights = false;
  std::size_t permutations = 0;
  std::size_t fits = 0;  // of whole chains, tuning and permutations included
  std::vector<PlannedMetric> metrics;
  std::vector<PlannedMethod> methods;
  std::vector<PlannedDataset> datasets;
  std::vector<PlannedBinary> binaries;  // the program, the SDK and the plugin libraries in use
  Hash digest;                          // of the names, keys and batches: equal plans ask for the same
};

}  // namespace cleave
