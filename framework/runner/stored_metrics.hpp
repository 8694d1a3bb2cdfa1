#pragma once

#include "engine/measures.hpp"
#include "registry/registry.hpp"
#include "store/records.hpp"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace cleave::runner {

// Measures predictions in the process that stores them. That process must outlive a faulty plugin, so users'
// own metrics run in a copy of it.
class StoredMetrics {
 public:
  // The registry must outlive this, and this the function that `pool` gives.
  explicit StoredMetrics(const Registry& registry) : registry_(registry) {}

  // A metric that fails gets no value, and a note on standard error.
  Pool pool();

  // The result with the plan's metrics on its predictions, or the failure of one of them.
  Result measured_anew(const Plan& plan, const PlannedDataset& dataset, Result result);

 private:
  struct Metrics {
    Measures all;
    bool are_built_in = true;
  };

  const Metrics& metrics_of(const Plan& plan);
  std::vector<double> pooled(const Plan& plan, const PlannedDataset& dataset, const Predictions& predictions);

  const Registry& registry_;
  std::map<Hash, Metrics> metrics_;  // by the plan's digest
  std::set<std::string> notes_;      // that were printed
};

}  // namespace cleave::runner
