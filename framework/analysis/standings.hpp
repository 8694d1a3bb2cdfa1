#pragma once

#include "analysis/inference/statistics.hpp"
#include "store/reader.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cleave {

// The one number that stands for a method on a dataset.
struct Score {
  double value = no_value;
  double sd = no_value;    // over the folds
  bool stands_in = false;  // the pooled value, in place of a mean that some fold leaves undefined

  bool exists() const { return !std::isnan(value); }
};

inline bool is_resubstitution(const PlannedDataset& data) { return data.evidence == Evidence::none; }
inline bool is_leave_one_out(const PlannedDataset& data) { return data.evidence == Evidence::rows; }
inline std::size_t fold_count(const PlannedDataset& data) { return std::size_t{data.repeats} * data.folds; }

// One test set, or leave-one-out: the evidence is in the rows, not in how folds vary.
inline bool is_single_test(const PlannedDataset& data) {
  return is_leave_one_out(data) || fold_count(data) == 1;
}

// How the methods stand on one dataset. Methods and metrics are named by their indices in the plan.
class Board {
 public:
  // The plan and the reader must outlive it. It ranks by `metric`.
  Board(const Reader& reader, const Plan& plan, std::size_t dataset, std::size_t metric);

  const Reader& reader() const { return *reader_; }
  const Plan& plan() const { return *plan_; }
  const PlannedDataset& data() const { return plan_->datasets[dataset_]; }
  std::size_t metric() const { return metric_; }
  const std::string& metric_name() const { return plan_->metrics[metric_].name; }
  bool higher_is_better() const { return plan_->metrics[metric_].traits.higher_is_better; }

  const std::string& name(std::size_t method) const { return plan_->methods[method].name; }
  SeriesRef series(std::size_t method) const { return {*plan_, dataset_, method}; }
  const SeriesSummary& summary(std::size_t method) const { return summaries_[method]; }

  // All the methods, best first, and those without a score last.
  const std::vector<std::size_t>& order() const { return order_; }
  // The first of them that have a score, and no more than `most`.
  std::span<const std::size_t> leaders(std::size_t most = SIZE_MAX) const;

  Score score(std::size_t method, std::size_t metric) const;
  Score score(std::size_t method) const { return score(method, metric_); }
  bool is_best(std::size_t method, std::size_t metric) const;
  double seconds_per_fit(std::size_t method) const;

  bool is_grid_point(std::size_t method) const { return plan_->methods[method].family != name(method); }
  // Whether it is the best point of a grid, and so was chosen on the test rows.
  bool is_optimistic(std::size_t method) const { return optimistic_[method]; }

 private:
  const Reader* reader_;
  const Plan* plan_;
  std::size_t dataset_;
  std::size_t metric_;
  std::vector<SeriesSummary> summaries_;
  std::vector<std::size_t> order_;
  std::vector<double> best_;  // of each metric
  std::vector<bool> optimistic_;
};

// A board for each of the plan's datasets.
std::vector<Board> read_boards(const Reader& reader, const Plan& plan, std::size_t metric);

// "complete", "failed", "skipped" or "incomplete".
const char* status_word(const SeriesSummary& summary);

}  // namespace cleave
