#pragma once

#include "engine/splits.hpp"

#include <cstdint>
#include <vector>

namespace cleave {

// Shuffles labels in the ways that would be equally likely if the features told nothing about them: within
// groups if labels vary inside one, else between whole groups, and always within each predefined fold.
class LabelShuffler {
 public:
  LabelShuffler(const OldPopulation& population, const Validation& validation);
  std::vector<ClassId> shuffled(std::uint64_t seed) const;

 private:
  std::vector<ClassId> labels_;
  // Rows that keep one label between them are a unit, and units trade labels within a block.
  std::vector<RowId> rows_;
  std::vector<std::size_t> unit_starts_;   // in rows_, ending with its size
  std::vector<std::size_t> block_starts_;  // in units, likewise
};

}  // namespace cleave
