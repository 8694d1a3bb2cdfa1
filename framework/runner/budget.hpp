#pragma once

#include "runner/messages.hpp"

#include <cstddef>
#include <optional>
#include <string>

namespace cleave::runner {

// The bytes that all the plan's tables hold for the whole run.
std::size_t table_memory(const Plan& plan);

// The bytes beyond the tables that the dataset's largest result needs when it runs alone.
std::size_t result_memory(const PlannedDataset& dataset);

// What a worker keeps within: the config's `memory`, else most of its share of the machine.
std::size_t memory_budget(std::optional<std::size_t> configured, std::size_t machine_sharers);

// Throws InputError if one of the jobs' results could not fit even alone.
void check_memory(const Ready& ready, const Jobs& jobs);

// "1.5 GiB"
std::string bytes_text(std::size_t bytes);

}  // namespace cleave::runner
