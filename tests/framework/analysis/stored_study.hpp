#pragma once

#include "engine/plan.hpp"
#include "engine/result.hpp"
#include "support/scratch.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cleave::testing {

// A database of made-up results with one metric, for cases that real fits would give only by luck.
class StoredStudy {
 public:
  enum class Scheme { kfold, holdout, leave_one_out, resubstitution };

  // A name's part before "[" is its family.
  explicit StoredStudy(const std::vector<std::string>& methods, const std::string& metric = "accuracy",
                       MetricTraits traits = {});

  // The results added next are on this dataset, of the classes "no" and "yes".
  PlannedDataset& add_dataset(const std::string& name, Scheme scheme, std::uint32_t folds);
  // A fold for each value. On its pooled rows, every metric is the share that is correct: 0.75.
  void add_folds(std::size_t method, const std::vector<double>& values);
  // All the test rows in one result, as "1" where correct and "0" where not.
  void add_rows(std::size_t method, std::string_view correct, const std::vector<std::uint32_t>& groups = {});
  // The dataset's last batch.
  void add_permutations(std::size_t method, const std::vector<double>& values);
  Result& result(std::size_t back) { return added_[added_.size() - 1 - back].result; }

  // Stores what was added, and runs the program on the database. Lines are joined, to hide their wrapping.
  Finished cleave(Words arguments);
  void store();

  Plan plan;
  Scratch scratch;

 private:
  struct Added {
    std::size_t dataset;
    std::size_t method;
    std::size_t batch;
    Result result;
  };

  std::vector<Added> added_;
};

}  // namespace cleave::testing
