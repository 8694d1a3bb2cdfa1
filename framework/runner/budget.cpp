#include "runner/budget.hpp"

#include <cleave/errors.hpp>
#include <cleave/memory.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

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

std::size_t memory_budget(std::optional<std::size_t> configured, std::size_t machine_sharers) {
  const std::size_t limit = memory_limit();
  return configured ? std::min(*configured, limit) : limit / 5 * 4 / machine_sharers;
}

void check_memory(const Ready& ready, const Jobs& jobs) {
  const Plan& plan = ready.plan;
  const std::size_t machine = memory_limit();
  const std::size_t limit = std::min(ready.memory.value_or(machine), machine);
  const std::size_t tables = table_memory(plan);
  for (const Job& job : jobs) {
    const PlannedDataset& dataset = plan.datasets[job.dataset];
    const std::size_t shared = tables + dataset.repeat_memory;
    for (const std::uint32_t method : job.methods) {
      const std::size_t own = dataset.series[method].memory;
      if (shared <= limit && own <= limit - shared) continue;
      throw InputError(
          {plan.config_path},
          fmt::format("method '{}' on dataset '{}' needs {} of memory beside {} for the data, and {} {}",
                      plan.methods[method].name, dataset.name, bytes_text(own), bytes_text(shared),
                      limit < machine ? "`memory` allows" : "this process may use", bytes_text(limit)),
          fmt::format("{}, or give the method fewer features, as with `pca` or a lower `degree`",
                      limit < machine ? "raise `memory`" : "use a larger machine"));
    }
  }
}

std::string bytes_text(std::size_t bytes) {
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  constexpr double step = 1024;
  double amount = static_cast<double>(bytes) / step;
  std::size_t unit = 0;
  for (; amount >= step && unit + 1 < units.size(); ++unit) amount /= step;
  return fmt::format("{:.1f} {}", amount, units.at(unit));
}

}  // namespace cleave::runner
