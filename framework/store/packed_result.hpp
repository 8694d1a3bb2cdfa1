#pragma once

#include "engine/result.hpp"

#include <cstdint>
#include <vector>

namespace cleave {

// A result whose predictions have moved into the blob that is stored. Workers pack them, which leaves the
// supervisor a quarter of the bytes to receive and nothing to compute.
struct PackedResult : Result {
  PackedResult() = default;
  PackedResult(Result result);

  std::size_t bytes() const;  // roughly what it takes in memory

  std::vector<std::uint8_t> packed;
};

inline constexpr std::size_t largest_stored_result = 999'000'000;  // SQLite limits a row to 1e9 bytes

}  // namespace cleave
