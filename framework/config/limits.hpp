#pragma once

#include <cstddef>

namespace cleave::config {

// docs/configs.md states these.
inline constexpr std::size_t max_megabytes = 4;  // of the file, and again with its aliases written out
inline constexpr std::size_t max_bytes = max_megabytes << 20U;
inline constexpr std::size_t max_depth = 32;
inline constexpr std::size_t max_stages = 32;
inline constexpr std::size_t max_combinations = 10'000;  // of one method's or dataset's grid and tune lists
inline constexpr std::size_t max_values = 4'000'000;     // in all combinations together
inline constexpr std::size_t max_pairings = 1'000'000;   // datasets times methods

}  // namespace cleave::config
