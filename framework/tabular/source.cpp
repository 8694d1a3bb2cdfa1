#include "tabular/source.hpp"

#include "tabular/row_hashes.hpp"

#include <algorithm>
#include <cmath>

namespace cleave::tabular {
namespace {

Matrix consecutive_rows(const Matrix& cells, std::size_t first, std::size_t count) {
  std::vector<Matrix::Part> parts;
  for (Matrix::Part part : cells.parts()) {
    const std::size_t skipped = std::min(first, part.rows);
    first -= skipped;
    part.data += skipped * part.row_stride;
    part.rows = std::min(part.rows - skipped, count);
    count -= part.rows;
    if (part.rows > 0) parts.push_back(std::move(part));
  }
  return {cells.columns(), std::move(parts)};
}

// The rows that are gone may have had a column's only words.
void recheck_words(RawTable& table) {
  std::vector<std::size_t> unseen;
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    if (table.columns[j].has_words) unseen.push_back(j);
  }
  std::vector<double> cells(table.columns.size());
  if (const SparseRows* listed = table.cells.sparse()) {
    for (std::size_t at = 0; at < listed->nonzeros(); ++at) {
      const double cell = listed->cells().values[at];
      if (Words::is_word(cell)) cells[listed->cells().columns[at]] = cell;
    }
    std::erase_if(unseen, [&](std::size_t j) { return Words::is_word(cells[j]); });
  } else {
    for (RowId row = 0; row < table.rows() && !unseen.empty(); ++row) {
      table.cells.gather({&row, 1}, cells.data());
      std::erase_if(unseen, [&](std::size_t j) { return Words::is_word(cells[j]); });
    }
  }
  for (const std::size_t j : unseen) table.columns[j].has_words = false;
}

// Adds the piece's column to the table's, and gives its cells, whose words are now among `words`.
std::vector<double> adopt(const Piece& piece, RawTable& table, Words& words) {
  RawColumn& column = table.columns.emplace_back(piece.column.raw());
  column.has_words = false;
  const std::vector<double> all = piece.column.cells();
  std::vector<double> cells;
  cells.reserve(piece.rows.size());
  for (const RowId row : piece.rows) {
    const double cell = all[row];
    column.has_words = column.has_words || piece.column.is_word(cell);
    cells.push_back(piece.column.is_word(cell) ? words.cell(piece.column.word(cell))
                    : std::isnan(cell)         ? missing_cell
                                               : cell);
  }
  return cells;
}

void append_to_sparse(RawTable& table, std::span<const Piece> pieces, Words& words) {
  const SparseRows left = *table.cells.sparse();
  std::vector<std::vector<double>> right;
  for (const Piece& piece : pieces) right.push_back(adopt(piece, table, words));
  SparseRows::Cells cells;
  for (std::size_t i = 0; i < left.rows(); ++i) {
    const SparseRows::Row row = left[i];
    for (std::size_t at = 0; at < row.size(); ++at) cells.add(row.columns[at], row.values[at]);
    for (std::size_t j = 0; j < right.size(); ++j) {
      if (right[j][i] != 0) cells.add(static_cast<std::uint32_t>(left.columns() + j), right[j][i]);
    }
    cells.end_row();
  }
  table.cells = Matrix(SparseRows(table.columns.size(), std::move(cells)));
}

void append_to_dense(RawTable& table, std::size_t rows, std::span<const Piece> pieces, Words& words) {
  const CellBuffer buffer({table.file}, rows, table.columns.size() + pieces.size());
  if (!table.columns.empty()) {
    for_each_block(table.cells, first_rows(rows), [&](std::size_t first, std::span<const RowId> block) {
      for (std::size_t i = 0; i < block.size(); ++i)
        table.cells.gather(block.subspan(i, 1), buffer.row(first + i));
      table.buffer.discard(first, first + block.size());
    });
  }
  for (const Piece& piece : pieces) {
    const std::vector<double> cells = adopt(piece, table, words);
    for (std::size_t row = 0; row < rows; ++row) buffer.row(row)[table.columns.size() - 1] = cells[row];
  }
  table.buffer = buffer;
  table.cells = buffer.matrix(rows);
}

}  // namespace

std::vector<double> cells_in_row(const RawTable& table, std::size_t row) {
  std::vector<double> cells(table.columns.size());
  const auto id = static_cast<RowId>(row);
  table.cells.gather({&id, 1}, cells.data());
  return cells;
}

void copy_rows(const Matrix& cells, std::span<const RowId> rows, RawTable& table) {
  table.buffer = CellBuffer({table.file}, rows.size(), cells.columns());
  for_each_block(cells, rows, [&](std::size_t first, std::span<const RowId> block) {
    cells.gather(block, table.buffer.row(first));
  });
  table.cells = table.buffer.matrix(rows.size());
}

RawTable select_rows(const RawTable& table, std::vector<RowId> rows) {
  RawTable chosen{.file = table.file,
                  .has_header = table.has_header,
                  .columns = table.columns,
                  .words = table.words,
                  .notes = table.notes,
                  .dialect = table.dialect};
  if (rows.empty()) return chosen;
  if (const SparseRows* listed = table.cells.sparse()) {
    chosen.cells = Matrix(listed->subset(rows));
  } else if (rows.back() - rows.front() + std::size_t{1} == rows.size()) {
    chosen.cells = consecutive_rows(table.cells, rows.front(), rows.size());
    // A buffer gives back memory by the numbers of its own rows.
    if (rows.front() == 0) chosen.buffer = table.buffer;
  } else {
    copy_rows(table.cells, rows, chosen);
  }
  for (std::size_t i = 0; i < rows.size() && !table.lines.empty(); ++i)
    chosen.lines.push_back(table.lines[rows[i]]);
  recheck_words(chosen);
  for (const SideTable& side : side_tables) {
    if (table.*side.table)
      chosen.*side.table = std::make_shared<const RawTable>(select_rows(*(table.*side.table), rows));
  }
  if (table.spell) {
    chosen.spell = [spell = table.spell, rows = std::move(rows)](std::span<const std::size_t> columns) {
      return select_rows(spell(columns), rows);
    };
  }
  return chosen;
}

Source select_rows(const Source& source, const std::vector<RowId>& rows) {
  Source chosen{select_rows(source.table, rows),
                {},
                {},
                source.transposed,
                source.dropped_rows,
                source.first_joined,
                source.key,
                source.header_words};
  // Other rows of the buffer are still needed.
  chosen.table.buffer = {};
  for (const RowId row : rows) chosen.row_numbers.push_back(row + 1);
  if (source.locate) {
    chosen.locate =
        std::make_shared<const Locate>([locate = source.locate, rows](std::size_t row, std::size_t column) {
          return (*locate)(rows[row], column);
        });
  }
  return chosen;
}

void append_columns(RawTable& table, std::size_t rows, std::span<const Piece> pieces) {
  Words words(table.words.size());
  if (table.cells.sparse() != nullptr) {
    append_to_sparse(table, pieces, words);
  } else {
    append_to_dense(table, rows, pieces, words);
  }
  table.words.push_back(std::move(words));
}

}  // namespace cleave::tabular
