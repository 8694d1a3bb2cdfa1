#include "runner/budget.hpp"

#include <algorithm>

namespace cleave::runner {

std::size_t table_memory(const Plan& plan) {
  std::size_t bytes = 0;
  for (const PlannedDataset& dataset : plan.datasets) bytes += dataset.table_memory;
  return bytes;
}

std::size_t result_memory(const PlannedDataset& dataset) {
  std::size_t largest = 0;
  for (const Series& series : dataset.series) {
    if (series.skipped.empty()) largest = std::max(largest, series.memory);
  }
  return dataset.repeat_memory + largest;
}

void check_memory(const Ready& ready, const Jobs& jobs) {
  const Plan& plan = ready.plan;
  const MemoryBudget budget(ready.memory);
  const std::size_t tables = table_memory(plan);
  for (const Job& job : jobs) {
    const PlannedDataset& dataset = plan.datasets[job.dataset];
    for (const std::uint32_t method : job.methods) {
      budget.check(plan.config_path, plan.methods[method].name, dataset.name, dataset.series[method].memory,
                   tables + dataset.repeat_memory);
    }
  }
}

}  // namespace cleave::runner
