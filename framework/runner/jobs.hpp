#pragma once

#include "runner/messages.hpp"
#include "store/records.hpp"

#include <cstddef>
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

// What a shard has yet to compute, in the plan's order.
struct Workload {
  Jobs jobs;
  std::size_t missing = 0;  // results in the jobs
  std::size_t stored = 0;   // results that need no job
};

// For each of a series' batches, whether its result is stored.
using Stored = std::function<std::vector<bool>(const SeriesRef&)>;

// A result that several names share is counted once. Which shard has a result depends on the plan alone.
Workload find_workload(const Plan& plan, Shard shard, const Stored& stored);

}  // namespace cleave::runner
