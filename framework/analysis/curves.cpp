#include "analysis/curves.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cleave {
namespace {

constexpr std::size_t fewest_bin_rows = 20;
constexpr double bin_share = 0.1;

struct RocCorner {
  double negatives = 0;
  double positives = 0;
};

// The rows that count, each with its key, by rising key.
std::vector<std::pair<double, std::size_t>> sorted_rows(const Outcomes& outcomes, const auto& key_of) {
  std::vector<std::pair<double, std::size_t>> rows;
  for (std::size_t row = 0; row < outcomes.rows(); ++row) {
    if (outcomes.weight(row) > 0) rows.emplace_back(key_of(row), row);
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

// The rows passed as the threshold falls. Tied scores make one step. None unless there are rows on both
// sides.
std::vector<RocCorner> roc_corners(const Outcomes& outcomes, std::size_t target) {
  const std::vector<double> evidence = evidence_for(outcomes, target);
  const auto rows = sorted_rows(outcomes, [&](std::size_t row) { return -evidence[row]; });
  std::vector<RocCorner> corners(1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i].first != rows[i - 1].first) corners.push_back(corners.back());
    const bool is_positive = outcomes.truth[rows[i].second] == static_cast<ClassId>(target);
    (is_positive ? corners.back().positives : corners.back().negatives) += outcomes.weight(rows[i].second);
  }
  if (corners.back().positives == 0 || corners.back().negatives == 0) corners.clear();
  return corners;
}

// This and the next add a fold's curve, and give the weight with which they did.
double add_rates(std::span<const RocCorner> corners, std::vector<double>& sums) {
  const RocCorner all = corners.back();
  std::size_t passed = 0;
  for (std::size_t step = 0; step < sums.size(); ++step) {
    const double negatives = all.negatives * static_cast<double>(step) / static_cast<double>(sums.size() - 1);
    while (passed + 1 < corners.size() && corners[passed + 1].negatives <= negatives) ++passed;
    const RocCorner from = corners[passed];
    const RocCorner to = corners[std::min(passed + 1, corners.size() - 1)];
    const double share =
        to.negatives > from.negatives ? (negatives - from.negatives) / (to.negatives - from.negatives) : 0;
    sums[step] += std::lerp(from.positives, to.positives, share) / all.positives;
  }
  return 1;
}

double add_precisions(std::span<const RocCorner> corners, std::vector<double>& sums) {
  const double all = corners.back().positives;
  std::size_t at = 1;
  for (std::size_t step = 0; step < sums.size(); ++step) {
    const double wanted = all * (static_cast<double>(step) / static_cast<double>(sums.size() - 1));
    while (corners[at].positives == 0 || corners[at].positives < wanted) ++at;
    sums[step] += all * corners[at].positives / (corners[at].positives + corners[at].negatives);
  }
  return all;
}

std::vector<double> mean_curve(std::span<const Outcomes> folds, std::size_t target, std::size_t steps,
                               double (*add)(std::span<const RocCorner>, std::vector<double>&)) {
  std::vector<double> heights(steps + 1);
  double weight = 0;
  for (const Outcomes& fold : folds) {
    const std::vector<RocCorner> corners = roc_corners(fold, target);
    if (!corners.empty()) weight += add(corners, heights);
  }
  if (weight == 0) return {};
  for (double& height : heights) height /= weight;
  return heights;
}

}  // namespace

std::vector<double> mean_roc(std::span<const Outcomes> folds, std::size_t target, std::size_t steps) {
  return mean_curve(folds, target, steps, add_rates);
}

std::vector<double> mean_precision(std::span<const Outcomes> folds, std::size_t target, std::size_t steps) {
  return mean_curve(folds, target, steps, add_precisions);
}

std::vector<CalibrationBin> calibration_bins(const Outcomes& outcomes, std::size_t target) {
  const auto rows =
      sorted_rows(outcomes, [&](std::size_t row) { return std::exp(outcomes.score(row, target)); });
  const auto may_end = [&](std::size_t first, std::size_t end) {
    if (end == rows.size()) return true;
    if (end - first < fewest_bin_rows || rows.size() - end < fewest_bin_rows) return false;
    const bool is_full = static_cast<double>(end - first) >= bin_share * static_cast<double>(rows.size());
    return rows[end].first != rows[end - 1].first &&
           (is_full || rows[end].first - rows[first].first > bin_share);
  };
  std::vector<CalibrationBin> bins;
  for (std::size_t first = 0, end = 1; first < rows.size(); first = end++) {
    while (!may_end(first, end)) ++end;
    CalibrationBin sums;
    double total = 0;
    for (const auto& [probability, row] : std::span(rows).subspan(first, end - first)) {
      total += outcomes.weight(row);
      sums.predicted += outcomes.weight(row) * probability;
      if (outcomes.truth[row] == static_cast<ClassId>(target)) sums.observed += outcomes.weight(row);
    }
    bins.push_back({sums.predicted / total, sums.observed / total});
  }
  return bins;
}

}  // namespace cleave
