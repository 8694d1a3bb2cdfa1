#pragma once

#include "engine/plan.hpp"

#include <compare>
#include <cstdint>

namespace cleave {

// What names a result within its series, in the order of a plan's batches.
struct BatchKey {
  bool permuted = false;
  std::uint32_t repeat = 0;
  std::uint32_t start = 0;
  std::uint32_t size = 0;

  auto operator<=>(const BatchKey&) const = default;  // NOLINT(modernize-use-nullptr)
};

inline BatchKey batch_key(const Batch& batch) {
  return {batch.kind == Batch::Kind::permutations, batch.repeat, batch.first, batch.count};
}

}  // namespace cleave
