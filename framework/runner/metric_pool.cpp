#include "runner/metric_pool.hpp"

#include "engine/measures.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <map>
#include <memory>

namespace cleave::runner {
namespace {

// A metric that throws here must not cost the commit, whose folds it has measured.
class MetricPool {
 public:
  explicit MetricPool(const Registry& registry) : registry_(registry) {}

  std::vector<double> pool(const Plan& plan, const PlannedDataset& dataset, const Predictions& predictions) {
    const auto [known, is_new] = measures_.try_emplace(plan.digest);
    if (is_new) known->second = measures_of(plan);
    try {
      return known->second->pooled(predictions, dataset.classes.size(), dataset.costs);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: no pooled values, because a metric failed: {}\n", dataset.name, error.what());
      std::vector<double> undefined(plan.metrics.size(), no_value);
      return undefined;
    }
  }

 private:
  std::unique_ptr<Measures> measures_of(const Plan& plan) const {
    for (const PlannedMetric& metric : plan.metrics) {
      if (registry_.find(metric.name) != nullptr) continue;
      throw InputError({"cleave"},
                       fmt::format("the experiment '{}' needs the metric plugin '{}' to pool its folds",
                                   plan.experiment, metric.name),
                       "name its folder with --plugin-dir");
    }
    return std::make_unique<Measures>(plan.metrics, registry_);
  }

  const Registry& registry_;
  std::map<Hash, std::unique_ptr<Measures>> measures_;
};

}  // namespace

Pool metric_pool(const Registry& registry) {
  return std::bind_front(&MetricPool::pool, std::make_shared<MetricPool>(registry));
}

}  // namespace cleave::runner
