#pragma once

#include "analysis/standings.hpp"
#include "output/text_table.hpp"

#include <cstddef>
#include <set>
#include <string>

namespace cleave {

// Makes the cells of a table of scores, and remembers which marks and gaps its notes must explain.
class ScoreCells {
 public:
  Cell cell(const Board& board, std::size_t method, std::size_t metric);

  // Adds the notes, and chooses the decimals.
  void finish(TextTable& table) const;

 private:
  void note_dataset(const Board& board, std::size_t metric);

  std::set<std::string> notes_;
  double widest_sd_ = 0;
};

}  // namespace cleave
