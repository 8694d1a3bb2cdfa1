#include <cleave/raw_table.hpp>

#include <cleave/sparse_cells.hpp>
#include <cleave/unicode.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace cleave {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

void fill_from_text(RawTable& table, const TextRows& rows, std::span<const std::size_t> columns,
                    bool as_words) {
  table.columns.resize(columns.size());
  table.buffer = CellBuffer({table.file}, rows.size(), columns.size());
  table.cells = table.buffer.matrix(rows.size());
  Words& words = table.words.emplace_back();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const std::string_view text = trimmed(rows[row][columns[j]]);
      const bool missing = as_words ? text.empty() : is_missing_marker(text);
      std::optional<double> cell = missing ? missing_cell : std::optional<double>();
      if (!cell && !as_words) cell = parse_number(text);
      if (!cell) table.columns[j].has_words = true;
      if (cell && is_zero_padded(text)) table.columns[j].zero_padded = true;
      table.buffer.row(row)[j] = cell ? *cell : words.cell(text);
    }
  }
}

bool has_long_integers(const Matrix::Part& part) {
  return part.type == NumberType::i64 || part.type == NumberType::u64;
}

std::string integer_text(const Matrix::Part& part, std::size_t row, std::size_t column) {
  std::array<std::byte, sizeof(std::uint64_t)> bytes{};
  std::memcpy(bytes.data(), part.data + row * part.row_stride + column * part.column_stride, bytes.size());
  if (part.byte_swapped) std::reverse(bytes.begin(), bytes.end());
  return part.type == NumberType::i64 ? std::to_string(std::bit_cast<std::int64_t>(bytes))
                                      : std::to_string(std::bit_cast<std::uint64_t>(bytes));
}

// Past 2^53, different identifiers become the same double.
RawTable spell_integers(const std::string& file, const Matrix& numbers,
                        std::span<const std::size_t> columns) {
  RawTable table{.file = file, .columns = std::vector(columns.size(), RawColumn{.has_words = true})};
  table.buffer = CellBuffer({file}, numbers.rows(), columns.size());
  table.cells = table.buffer.matrix(numbers.rows());
  Words& words = table.words.emplace_back();
  double* cell = table.buffer.row(0);
  for (const Matrix::Part& part : numbers.parts()) {
    for (std::size_t row = 0; row < part.rows; ++row) {
      for (const std::size_t column : columns) *cell++ = words.cell(integer_text(part, row, column));
    }
  }
  return table;
}

void name_columns(RawTable& table, std::vector<std::string> names) {
  table.has_header = !names.empty();
  if (table.has_header && names.size() != table.columns.size()) {
    throw InputError({table.file},
                     fmt::format("there are {} names for {} columns", names.size(), table.columns.size()));
  }
  for (std::size_t j = 0; j < names.size(); ++j) table.columns[j].name = std::move(names[j]);
}

}  // namespace

RawTable text_table(std::string file, std::vector<std::string> names,
                    std::vector<std::vector<std::string>> rows, std::vector<std::uint32_t> lines) {
  RawTable table{std::move(file)};
  if (lines.size() == rows.size()) table.lines = std::move(lines);
  std::vector<std::size_t> columns(names.empty() && !rows.empty() ? rows.front().size() : names.size());
  std::iota(columns.begin(), columns.end(), 0);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].size() == columns.size()) continue;
    throw InputError({table.file, table.lines.empty() ? 0 : table.lines[row]},
                     fmt::format("row {} has {} cells, but the table has {} columns", row + 1,
                                 rows[row].size(), columns.size()),
                     "give every row a cell for each column, with NA for one that is missing");
  }
  fill_from_text(table, rows, columns, false);
  name_columns(table, std::move(names));
  table.spell = [text = std::move(rows), name = table.file](std::span<const std::size_t> chosen) {
    RawTable spelled{name};
    fill_from_text(spelled, text, chosen, true);
    return spelled;
  };
  return table;
}

RawTable number_table(std::string file, Matrix numbers, std::vector<std::string> names) {
  const SparseRows* const listed = numbers.sparse();
  if (listed != nullptr) {
    check_sparse_shape({file}, numbers.rows(), numbers.columns(), listed->nonzeros());
  } else {
    check_shape({file}, numbers.rows(), numbers.columns());
  }
  RawTable table{std::move(file)};
  table.columns.resize(numbers.columns());
  if (listed == nullptr && std::all_of(numbers.parts().begin(), numbers.parts().end(), has_long_integers))
    table.spell = std::bind_front(spell_integers, table.file, numbers);
  table.cells = std::move(numbers);
  name_columns(table, std::move(names));
  return table;
}

RawTable text_column(std::string file, const std::vector<std::string>& cells) {
  RawTable table{.file = std::move(file), .columns = {{.has_words = true}}};
  Words& words = table.words.emplace_back();
  std::vector<double> column;
  column.reserve(cells.size());
  for (const std::string& cell : cells) {
    if (find_invalid_utf8(cell) != std::string_view::npos) {
      throw InputError({table.file}, fmt::format("row {}: the name is not UTF-8", column.size() + 1),
                       "write it again in UTF-8");
    }
    column.push_back(trimmed(cell).empty() ? missing_cell : words.cell(cell));
  }
  table.cells = Matrix(1, std::move(column));
  return table;
}

}  // namespace cleave
