#pragma once

#include "tabular/column.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cleave::tabular {

inline constexpr std::uint32_t no_level = UINT32_MAX;

// Whether 1.10 and 1.1 are two levels.
enum class Spelling { unless_numeric, always };

// For a file that is matched against known values. If those are text, so are its few numbers.
Spelling spelling_to_match(std::span<const std::string> known);

struct Level {
  std::string text;
  std::size_t rows = 0;
  std::size_t first_row = 0;
};

// A column read as names: labels, groups, folds or categories.
struct Levels {
  std::vector<Level> levels;         // by number if all are numbers, else by bytes; each has a row
  std::vector<std::uint32_t> codes;  // each row's level, or no_level if its cell is missing
  Spelling spelling = Spelling::unless_numeric;
  bool numeric = false;        // all are numbers, and so are in shortest form
  bool lost_spelling = false;  // some cells were numbers, which the reader can give again as they are written
  bool from_words = false;     // some cells were words
  bool zero_padded = false;
  // Two spellings of one number, such as 250.1 and 250.10, for which the column is text.
  std::optional<std::pair<Level, Level>> twin_codes{};

  std::size_t missing() const;
  std::vector<std::string> texts() const;
};

// The columns, one below the other.
Levels read_levels(std::span<const Column> columns, Spelling spelling);

// Makes a cell missing where it is in `gaps`, another reading of the same rows.
void forget_cells(Levels& column, const Levels& gaps);

// Keeps the given rows, which are in order. Level::first_row still counts all rows.
void keep_rows(Levels& column, std::span<const RowId> rows);

// The first two levels that differ only in letter case or a final period, the commoner one first.
std::optional<std::pair<Level, Level>> find_lookalikes(const Levels& column);

// Gives such levels their commonest spelling.
void merge_lookalikes(Levels& column);

// Finds a text among known values: exactly, else as the same number, else as a lookalike.
class ValueFinder {
 public:
  ValueFinder(std::span<const std::string> values, bool accept_lookalikes);
  std::uint32_t find(const std::string& text) const;  // no_level if there is none

 private:
  std::unordered_map<std::string, std::uint32_t> exact_;
  std::unordered_map<std::string, std::uint32_t> loose_;
  bool numeric_;
};

}  // namespace cleave::tabular
