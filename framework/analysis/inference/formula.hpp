#pragma once

#include "analysis/standings.hpp"
#include "engine/measures.hpp"
#include "registry/registry.hpp"

#include <optional>
#include <vector>

namespace cleave {

// A board's metric, to measure predictions that no run made: resampled ones, or a constant's.
class Formula {
 public:
  // Nothing if the metric's plugin is not loaded.
  static std::optional<Formula> of(const Board& board, const Registry& registry);

  const MetricTraits& traits() const { return traits_; }
  std::vector<double> per_fold(const Predictions& repeat) const;
  double pooled(const Predictions& repeat) const;
  // The number that the leaderboard would show.
  double score(const std::vector<Predictions>& repeats) const;

 private:
  Formula(const PlannedMetric& metric, const PlannedDataset& data, const Registry& registry);

  Measures measures_;
  MetricTraits traits_;
  const PlannedDataset* data_;
};

}  // namespace cleave
