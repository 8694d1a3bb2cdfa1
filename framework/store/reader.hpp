#pragma once

#include "engine/plan.hpp"
#include "engine/result.hpp"
#include "store/records.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

namespace store {
class Connection;
}

// Reads a results database, from one thread. It holds no lock between calls, so runs go on writing.
// Every function throws InputError if the file is missing, damaged, foreign or of a newer format.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);
  // For a run: its plan stands for the latest of its experiment, whatever other runs have stored since.
  Reader(const std::filesystem::path& path, Plan own);
  ~Reader();

  const std::filesystem::path& path() const;

  // The one that was run last comes last.
  std::vector<std::string> experiments() const;
  // The experiment's latest plan. An unknown name gets an error that lists the known ones.
  Plan plan(const std::string& experiment) const;
  // Of all experiments, oldest first.
  std::vector<RunRecord> runs() const;
  // Of the runs that computed the experiment's results.
  std::vector<std::string> blas_kernels(const std::string& experiment) const;

  // These three each scan the series' results, but read no predictions.
  SeriesSummary summary(const SeriesRef& series) const;
  // For each of the plan's metrics, its value on each fold of each repeat; no_value unless the fold is done.
  std::vector<std::vector<double>> fold_values(const SeriesRef& series) const;
  DiagnosticSummary diagnostics(const SeriesRef& series) const;

  // By truth, then prediction.
  std::vector<ConfusionCount> confusion(const SeriesRef& series) const;
  // One for each of the plan's metrics, or none if the plan has no permutations.
  std::vector<PermutationTest> permutation_tests(const SeriesRef& series) const;
  // All the test rows of a repeat, counted from 1; nothing unless all its folds are done.
  std::optional<Predictions> predictions(const SeriesRef& series, std::uint32_t repeat) const;

  // Each batch of folds that is done, in order, with its values and one more part. No lock is held during
  // `visit`.
  enum class With : std::uint8_t { values, diagnostics, predictions, weights, path };
  void for_each_result(const SeriesRef& series, With with,
                       const std::function<void(const Batch&, const Result&)>& visit) const;

 private:
  std::unique_ptr<store::Connection> connection_;
  std::optional<Plan> own_;
};

}  // namespace cleave
