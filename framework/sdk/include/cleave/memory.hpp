#pragma once

#include <cstddef>

namespace cleave {

// The bytes this process may use: the least of the machine's memory, its cgroup's limit and its rlimits.
std::size_t memory_limit();

}  // namespace cleave
