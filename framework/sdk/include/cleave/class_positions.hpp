#pragma once

#include <cleave/sample.hpp>

#include <cstdint>
#include <vector>

namespace cleave {

// The positions of each class's rows, for Sample::gather.
inline std::vector<std::vector<std::uint32_t>> class_positions(const Sample& sample) {
  std::vector<std::vector<std::uint32_t>> positions(sample.classes());
  const std::vector<ClassId>& labels = sample.labels();
  for (std::uint32_t i = 0; i < labels.size(); ++i)
    positions[static_cast<std::size_t>(labels[i])].push_back(i);
  return positions;
}

}  // namespace cleave
