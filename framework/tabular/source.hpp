#pragma once

// A file's cells on their way to having a row for each example, and the pieces for rearranging them.

#include "tabular/column.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cleave::tabular {

struct Source {
  RawTable table;
  Locator locate{};                           // empty if the table's own file and lines tell
  std::vector<std::uint32_t> row_numbers{};   // in the file; empty means 1, 2, 3...
  bool transposed = false;                    // so its first column names the rows
  std::vector<std::string> dropped_rows{};    // the entries of `drop` that named rows of a transposed table
  std::optional<std::size_t> first_joined{};  // the columns from this one on come from the table of `join`
  std::optional<std::size_t> key{};           // the column that was matched with that table
  std::vector<std::string> header_words{};    // in further header lines, which are gone
};

// One row's cells.
std::vector<double> cells_in_row(const RawTable& table, std::size_t row);

// Gives `table` the given rows of `cells`, in full and in a buffer of its own.
void copy_rows(const Matrix& cells, std::span<const RowId> rows, RawTable& table);

// The given rows, which rise. Consecutive dense rows are not copied.
RawTable select_rows(const RawTable& table, std::vector<RowId> rows);
Source select_rows(const Source& source, const std::vector<RowId>& rows);

// Some rows of a column, in any order.
struct Piece {
  Column column;
  std::span<const RowId> rows;
};

// Appends the pieces, which have as many rows as the table, as further columns. The table may have none yet.
void append_columns(RawTable& table, std::size_t rows, std::span<const Piece> pieces);

}  // namespace cleave::tabular
