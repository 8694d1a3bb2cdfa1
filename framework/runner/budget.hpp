#pragma once

#include "engine/memory_budget.hpp"
#include "runner/messages.hpp"

#include <cstddef>

namespace cleave::runner {

// Of the finished results that each process holds before it passes them on.
inline constexpr std::size_t most_waiting_bytes = std::size_t{128} << 20U;

// The bytes that all the plan's tables hold for the whole run.
std::size_t table_memory(const Plan& plan);

// The bytes beyond the tables that the dataset's largest result needs when it runs alone, on one thread.
std::size_t result_memory(const PlannedDataset& dataset);

// Throws InputError if one of the jobs' results could not fit even alone.
void check_memory(const Ready& ready, const Jobs& jobs);

}  // namespace cleave::runner
