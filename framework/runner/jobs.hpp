#pragma once

#include "runner/messages.hpp"
#include "store/records.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace cleave::runner {

// One of `count` parts of a plan's tasks, from 1.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;
};

// From "2/8". Throws InputError.
Shard parse_shard(const std::string& text);

// A result that needs no fit, since another series has stored its predictions.
struct Remeasuring {
  Place place;
  std::int64_t series = 0;
};

// What a shard has yet to compute, in the plan's order.
struct Workload {
  Jobs jobs;
  std::size_t missing = 0;                // results in the jobs
  std::size_t stored = 0;                 // results that need no job
  std::vector<Remeasuring> remeasurings;  // those of them that are stored with other metrics
};

// For each of a series' batches, whether its result is stored.
using Stored = std::function<std::vector<bool>(const SeriesRef&)>;

// A result that several names share is counted once. Which shard has a result depends on the plan alone.
Workload find_workload(const Plan& plan, Shard shard, const Stored& stored);

// Takes out of the jobs the results for which `equal_fits`, as the Writer's, names a series.
void spare_stored_fits(Workload& workload, const Plan& plan,
                       const std::function<std::vector<std::int64_t>(const SeriesRef&)>& equal_fits);

}  // namespace cleave::runner
