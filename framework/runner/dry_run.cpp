#include "runner/dry_run.hpp"

#include "output/text.hpp"
#include "runner/budget.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave::runner {

TextTable dry_run_table(const Ready& ready, const Workload& workload, const Assignment& assignment) {
  const Plan& plan = ready.plan;
  std::vector<std::int64_t> missing(plan.datasets.size());
  for (const Job& job : workload.jobs) missing[job.dataset] += static_cast<std::int64_t>(job.methods.size());

  TextTable table{fmt::format("{}: {} on {}", plan.experiment, counted(plan.methods.size(), "method"),
                              counted(plan.datasets.size(), "dataset")),
                  {"dataset", "rows", "features", "classes", "validation", "to compute", "memory (MiB)"}};
  const auto whole = [](std::size_t count) { return static_cast<std::int64_t>(count); };
  std::size_t largest = 0;
  std::size_t skipped = 0;
  for (std::size_t index = 0; index < plan.datasets.size(); ++index) {
    const PlannedDataset& data = plan.datasets[index];
    largest = std::max(largest, result_memory(data));
    for (const Series& series : data.series) skipped += series.skipped.empty() ? 0 : 1;
    table.rows.push_back({data.name, whole(data.rows), whole(data.features), whole(data.classes.size()),
                          data.validation, missing[index],
                          whole(((data.table_memory + result_memory(data)) >> 20U) + 1)});
  }

  const std::size_t least = table_memory(plan) + largest;
  const std::size_t budget = MemoryBudget(ready.memory).for_all(assignment.machine_sharers);
  const std::size_t most =
      std::max(least, std::min(budget, table_memory(plan) + largest * ready.threads.count));
  table.notes.push_back(fmt::format("{} to compute, and {} stored. The whole experiment takes {}.",
                                    counted(workload.missing, "result"), workload.stored,
                                    counted(plan.fits, "fit")));
  table.notes.push_back(fmt::format("Estimated memory: at least {}, and up to {} with {}. The budget is {}.",
                                    bytes_text(least), bytes_text(most),
                                    counted(ready.threads.count, "thread"), bytes_text(budget)));
  if (skipped > 0) {
    table.notes.push_back(
        fmt::format("Skipped: {} that a dataset cannot meet.", counted(skipped, "grid point")));
  }
  return table;
}

}  // namespace cleave::runner
