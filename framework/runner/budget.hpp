#pragma once

#include "engine/memory_budget.hpp"
#include "runner/messages.hpp"

#include <cstddef>

namespace cleave::runner {

// The bytes that all the plan's tables hold for the whole run.
std::size_t table_memory(const Plan& plan);

// The bytes beyond the tables that the dataset's largest result needs when it runs alone.
std::size_t result_memory(const PlannedDataset& dataset);

// Throws InputError if one of the jobs' results could not fit even alone.
void check_memory(const Ready& ready, const Jobs& jobs);

}  // namespace cleave::runner
