#include "runner/peak.hpp"

#include "engine/footprint.hpp"
#include "runner/budget.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <vector>

namespace cleave::runner {
namespace {

// The supervisor's own pages, and code that has not run yet; a thread's stack and OpenBLAS's buffer.
constexpr std::size_t program_bytes = std::size_t{8} << 20U;
constexpr std::size_t bytes_per_thread = std::size_t{3} << 20U;
constexpr std::size_t bytes_per_waiting_result = 1024;  // beside its predictions

// Things that take memory while a thread works on them.
class Needs {
 public:
  void add(std::size_t bytes, std::size_t count) { kinds_.emplace_back(bytes, count); }

  std::size_t of_largest(std::size_t count) {
    std::ranges::sort(kinds_, std::greater());
    std::size_t sum = 0;
    for (const auto& [bytes, available] : kinds_) {
      const std::size_t taken = std::min(count, available);
      sum += taken * bytes;
      count -= taken;
    }
    return sum;
  }

 private:
  std::vector<std::pair<std::size_t, std::size_t>> kinds_;
};

// The list of results, those that wait to be stored, and a repeat's predictions as they are pooled.
std::size_t storing_bytes(const Plan& plan) {
  std::size_t listed = 0;
  std::size_t waiting = 0;
  std::size_t pooled = 0;
  for (const PlannedDataset& data : plan.datasets) {
    const std::size_t tested = static_cast<std::size_t>(data.test_rows * data.folds);
    const std::size_t repeat = prediction_bytes(tested, plan.keeps_scores ? data.classes.size() : 0);
    listed += bookkeeping_bytes(data.batches.size(), plan.methods.size());
    waiting +=
        plan.methods.size() * (data.batches.size() * bytes_per_waiting_result + data.repeats * repeat / 4);
    pooled = std::max(pooled, repeat);
  }
  return listed + std::min(waiting, most_waiting_bytes) + pooled;
}

}  // namespace

Resident resident_memory() {
  std::size_t mapped = 0;
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> mapped >> pages;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)), static_cast<std::size_t>(usage.ru_maxrss)
                                                                       << 10U};
}

Peak peak_memory(const Ready& ready, std::size_t threads, std::size_t budget) {
  const Plan& plan = ready.plan;
  Needs repeats;
  Needs fits;
  Needs fallbacks;
  std::size_t alone = 0;
  for (const PlannedDataset& data : plan.datasets) {
    const std::size_t draws =
        std::size_t{data.repeats} + (data.no_permutations.empty() ? plan.permutations : 0);
    repeats.add(data.repeat_memory, draws);
    alone = std::max(alone, result_memory(data));
    for (const Series& series : data.series) {
      if (!series.skipped.empty()) continue;
      fits.add(series.memory, draws * data.folds * series.width);
      fallbacks.add(series.fallback_memory, draws * data.folds * series.width);
    }
  }
  const std::size_t room = std::max(alone, budget - std::min(budget, table_memory(plan)));
  const std::size_t computing =
      ready.resident.now + std::min(room, repeats.of_largest(threads) + fits.of_largest(threads));
  const std::size_t around = program_bytes + threads * bytes_per_thread + storing_bytes(plan);
  return {around + std::max(ready.resident.peak, computing),
          around + std::max(ready.resident.peak, computing + fallbacks.of_largest(threads))};
}

}  // namespace cleave::runner
