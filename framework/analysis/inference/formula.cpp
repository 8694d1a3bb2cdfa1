#include "analysis/inference/formula.hpp"

namespace cleave {

Formula::Formula(const PlannedMetric& metric, const PlannedDataset& data, const Registry& registry)
    : measures_({metric}, registry),
      traits_(registry.at(metric.name).create<Metric>(metric.parameters)->traits()),
      data_(&data) {}

std::optional<Formula> Formula::of(const Board& board, const Registry& registry) {
  const Plugin* plugin = registry.find(board.metric_name());
  if (plugin == nullptr || plugin->kind() != PluginKind::metric) return {};
  return Formula(board.plan().metrics[board.metric()], board.data(), registry);
}

std::vector<double> Formula::per_fold(const Predictions& repeat) const {
  return measures_.per_fold(repeat, data_->classes.size(), data_->costs);
}

double Formula::pooled(const Predictions& repeat) const {
  return measures_.pooled(repeat, data_->classes.size(), data_->costs).front();
}

double Formula::score(const std::vector<Predictions>& repeats) const {
  if (is_single_test(*data_)) return pooled(repeats.front());
  return measures_.overall(repeats, data_->classes.size(), data_->costs).front();
}

}  // namespace cleave
