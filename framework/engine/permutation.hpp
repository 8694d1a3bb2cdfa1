#pragma once

#include <cleave/splits.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cleave {

// Moves labels in the ways that would be equally likely if the features told nothing about them. Groups of
// one class exchange their labels, and mixed groups shuffle within. No label leaves its given fold. Where the
// rows are ordered, labels shift in a circle, which keeps their runs.
class LabelShuffler {
 public:
  LabelShuffler(const Population& rows, bool ordered);

  // For each row, the row whose label it takes.
  std::vector<std::uint32_t> donors(std::uint64_t seed) const;
  // Why too few labellings are possible for a test, or "".
  std::string obstacle() const;

 private:
  using Unit = std::vector<std::uint32_t>;  // rows that keep one label between them

  void add_block(const std::vector<Unit>& units, const Population& rows);

  bool ordered_;
  bool grouped_;
  bool given_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::size_t> unit_starts_{0};   // in rows_, ending with its size
  std::vector<std::size_t> block_starts_{0};  // of the units that trade labels, likewise
  double log_labellings_ = 0;
};

}  // namespace cleave
