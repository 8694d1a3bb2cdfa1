#include "analysis/roc.hpp"

#include <cleave/metric.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace cleave {
namespace {

struct RocCorner {
  double negatives = 0;
  double positives = 0;
};

// The rows passed as the threshold falls. Tied scores make one slanted step.
std::vector<RocCorner> roc_corners(const Outcomes& outcomes, std::size_t target) {
  const std::vector<double> evidence = evidence_for(outcomes, target);
  std::vector<std::pair<double, bool>> rows;
  for (std::size_t row = 0; row < outcomes.rows(); ++row) {
    rows.emplace_back(-evidence[row], outcomes.truth[row] == static_cast<ClassId>(target));
  }
  std::sort(rows.begin(), rows.end());
  std::vector<RocCorner> corners(1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i].first != rows[i - 1].first) corners.push_back(corners.back());
    ++(rows[i].second ? corners.back().positives : corners.back().negatives);
  }
  return corners;
}

void add_rates(std::span<const RocCorner> corners, std::vector<double>& sums) {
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
}

}  // namespace

std::vector<double> mean_roc(const Predictions& predictions, std::size_t classes, std::size_t target,
                             std::size_t steps) {
  std::vector<double> rates(steps + 1);
  double curves = 0;
  std::size_t first = 0;
  for (const std::size_t size : predictions.fold_sizes) {
    const Outcomes fold(classes, std::span(predictions.truth).subspan(first, size),
                        std::span(predictions.predicted).subspan(first, size),
                        std::span(predictions.scores).subspan(first * classes, size * classes),
                        predictions.log_probabilities);
    first += size;
    if (fold.actual[target] == 0 || fold.actual[target] == static_cast<double>(size)) continue;
    add_rates(roc_corners(fold, target), rates);
    ++curves;
  }
  if (curves == 0) return {};
  for (double& rate : rates) rate /= curves;
  return rates;
}

}  // namespace cleave
