#pragma once

#include "engine/result.hpp"

#include <cleave/splits.hpp>

#include <cstdint>
#include <unordered_map>

namespace cleave {

// The independent unit of each test row: its group or, without groups, itself.
inline Codes units_of(const Predictions& tested) {
  Codes units;
  std::unordered_map<std::uint32_t, std::uint32_t> of_group;
  for (std::uint32_t row = 0; row < tested.truth.size(); ++row) {
    units.of_row.push_back(tested.groups.empty()
                               ? row
                               : of_group.try_emplace(tested.groups[row], of_group.size()).first->second);
  }
  units.count = tested.groups.empty() ? tested.truth.size() : of_group.size();
  return units;
}

inline double weight_of(const Predictions& tested, std::size_t row) {
  return tested.weights.empty() ? 1 : tested.weights[row];
}

}  // namespace cleave
