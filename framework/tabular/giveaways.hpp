#pragma once

// Tests for columns that give the class away: identifiers, subjects and the label itself.

#include "tabular/sheet.hpp"

#include <cleave/types.hpp>

#include <span>
#include <vector>

namespace cleave::tabular {

// In fewer rows, any of these may be chance.
inline constexpr std::size_t least_rows_for_giveaways = 20;

// A few rows from all over a table. They rule out nearly every column, which saves reading it.
class Probe {
 public:
  Probe(const Sheet& sheet, std::vector<std::size_t> columns);

  // Those of the columns that have only whole numbers and gaps in these rows.
  const std::vector<std::size_t>& whole_columns() const { return whole_; }
  // Whether the one at this place could differ in nearly every row, and be about as dense as a counter.
  bool could_count(std::size_t place) const;

 private:
  std::size_t rows_;
  std::vector<std::vector<double>> cells_;  // of those columns, in each row
  std::vector<std::size_t> whole_;
};

// Whether a column runs 0, 1, 2... or 1, 2, 3...
bool counts_rows(const Sheet& sheet, std::size_t column);

// Whole numbers that differ in nearly every row, and either lie as close as a counter's or have an id's name.
bool is_numeric_identifier(std::vector<double> cells, bool has_identifier_name);

bool is_text_identifier(const Levels& column);

// Whether enough values have several rows for the column to be one of subjects.
bool has_repeated_values(const Levels& column);

// Whether each repeated value nearly always has one class, which chance does not explain.
bool values_keep_to_classes(const Levels& column, std::span<const ClassId> labels);

// Whether the values map one to one on the classes.
bool repeats_label(const Levels& column, std::span<const ClassId> labels);

// Those of the columns of numbers that do.
std::vector<std::size_t> numbers_repeating_label(const Sheet& sheet, std::vector<std::size_t> columns,
                                                 std::span<const ClassId> labels);

}  // namespace cleave::tabular
