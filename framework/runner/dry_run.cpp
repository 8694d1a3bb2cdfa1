#include "runner/dry_run.hpp"

#include "output/text.hpp"
#include "runner/budget.hpp"
#include "runner/peak.hpp"

#include <fmt/core.h>

namespace cleave::runner {
namespace {

void add_memory_notes(const Ready& ready, std::size_t budget, std::vector<std::string>& notes) {
  const std::size_t threads = ready.threads.count;
  const Peak peak = peak_memory(ready, threads, budget);
  const std::string with_one =
      threads > 1 ? fmt::format(", or {} with one", bytes_text(peak_memory(ready, 1, budget).usual)) : "";
  notes.push_back(fmt::format("Estimated memory: up to {} with {}{}. The budget is {}.",
                              bytes_text(peak.usual), counted(threads, "thread"), with_one,
                              bytes_text(budget)));
  if (bytes_text(peak.ill_conditioned) != bytes_text(peak.usual))
    notes.push_back(
        fmt::format("Ill-conditioned data would take up to {}.", bytes_text(peak.ill_conditioned)));
}

}  // namespace

TextTable dry_run_table(const Ready& ready, const Workload& workload, const Assignment& assignment) {
  const Plan& plan = ready.plan;
  std::vector<std::int64_t> missing(plan.datasets.size());
  for (const Job& job : workload.jobs) missing[job.dataset] += static_cast<std::int64_t>(job.methods.size());

  TextTable table{fmt::format("{}: {} on {}", plan.experiment, counted(plan.methods.size(), "method"),
                              counted(plan.datasets.size(), "dataset")),
                  {"dataset", "rows", "features", "classes", "validation", "to compute", "memory (MiB)"}};
  const auto whole = [](std::size_t count) { return static_cast<std::int64_t>(count); };
  std::size_t skipped = 0;
  for (std::size_t index = 0; index < plan.datasets.size(); ++index) {
    const PlannedDataset& data = plan.datasets[index];
    for (const Series& series : data.series) skipped += series.skipped.empty() ? 0 : 1;
    table.rows.push_back({data.name, whole(data.rows), whole(data.features), whole(data.classes.size()),
                          data.validation, missing[index],
                          whole(((data.table_memory + result_memory(data)) >> 20U) + 1)});
  }

  table.notes.push_back(fmt::format("{} to compute, and {} stored. The whole experiment takes {}.",
                                    counted(workload.missing, "result"), workload.stored,
                                    counted(plan.fits, "fit")));
  add_memory_notes(ready, MemoryBudget(ready.memory).for_all(assignment.machine_sharers), table.notes);
  if (skipped > 0) {
    table.notes.push_back(
        fmt::format("Skipped: {} that a dataset cannot meet.", counted(skipped, "grid point")));
  }
  return table;
}

}  // namespace cleave::runner
