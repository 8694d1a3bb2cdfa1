#include "arrow.hpp"

#include "interpreter.hpp"

#include <cleave/memory.hpp>
#include <cleave/parallel.hpp>
#include <cleave/threads.hpp>
#include <cleave/unpack.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace cleave::python {
namespace {

// Columns are turned into rows a cache line at a time.
constexpr std::size_t columns_at_once = 8;

// What each of a text column's values stands for. In a typed file only an empty text is missing.
std::vector<double> cells_of_texts(const Value& texts, RawColumn& column, Words& words) {
  std::vector<double> cells;
  for (const Value& item : texts.list()) {
    const std::string_view text = trimmed(item.text());
    cells.push_back(text.empty() ? missing_cell : words.cell(text));
    column.has_words = column.has_words || !text.empty();
  }
  return cells;
}

void receive_column(Interpreter& python, RawTable& table, std::span<double> cells) {
  const Value head = python.receive();
  RawColumn& column = table.columns.emplace_back(RawColumn{head.at("name").text()});
  python.receive_array(cells);
  if (head.at("texts").is_null()) return;
  column.declared = head.at("dates").flag() ? RawColumn::Declared::date : RawColumn::Declared::text;
  const std::vector<double> meanings = cells_of_texts(head.at("texts"), column, table.words.front());
  for (double& cell : cells)
    cell = std::isnan(cell) ? missing_cell : meanings.at(static_cast<std::size_t>(cell));
}

// The last `count` of the table's columns so far, from `cells`, where they lie one after another.
void place_columns(const double* cells, std::size_t count, const RawTable& table) {
  constexpr std::size_t rows_at_once = 1U << 14U;
  const std::size_t rows = table.rows();
  const std::size_t first = table.columns.size() - count;
  std::array<bool, columns_at_once> has_words{};
  for (std::size_t j = 0; j < count; ++j) has_words.at(j) = table.columns[first + j].has_words;
  parallel_for((rows + rows_at_once - 1) / rows_at_once, [&](std::size_t block) {
    for (std::size_t i = block * rows_at_once; i < std::min(rows, (block + 1) * rows_at_once); ++i) {
      double* row = table.buffer.row(i) + first;
      for (std::size_t j = 0; j < count; ++j) {
        const double cell = cells[j * rows + i];
        // Some of a file's NaNs would pass for words.
        row[j] = std::isnan(cell) && !has_words[j] ? missing_cell : cell;
      }
    }
  });
}

RawTable receive_table(Interpreter& python, const std::string& file) {
  const Value head = python.receive();
  const std::size_t rows = head.at("rows").count();
  const std::size_t columns = head.at("columns").count();
  check_shape({file}, rows, columns);
  RawTable table{.file = file, .has_header = true, .notes = head.at("notes").texts()};
  table.words.emplace_back();
  table.buffer = CellBuffer({file}, rows, columns);
  table.cells = table.buffer.matrix(rows);
  const CellBuffer staging({file}, rows, std::min(columns, columns_at_once));
  for (std::size_t first = 0; first < columns; first += columns_at_once) {
    const std::size_t count = std::min(columns_at_once, columns - first);
    for (std::size_t j = 0; j < count; ++j) receive_column(python, table, {staging.row(0) + j * rows, rows});
    place_columns(staging.row(0), count, table);
  }
  return table;
}

}  // namespace

RawTable read_arrow(const std::filesystem::path& path, const std::string& format) {
  std::error_code unreadable;
  const std::uintmax_t size = std::filesystem::file_size(path, unreadable);
  if (unreadable) throw InputError({path.string()}, "cannot be read as a file: " + unreadable.message());
  const std::size_t most_bytes = unpack_limit(size);
  try {
    Interpreter python("cleave_arrow.py");
    python.send(Value::Map{{"path", path.string()},
                           {"format", format},
                           {"threads", std::min(allowed_cores(), core_quota())},
                           {"most_bytes", most_bytes},
                           {"most_cells", std::min(most_bytes, memory_limit() / 3 / sizeof(double))}});
    return receive_table(python, path.string());
  } catch (const Raised& error) {
    throw InputError({path.string()}, error.what());
  } catch (const Ended& error) {
    throw InputError({path.string()},
                     fmt::format("is read through Python and pyarrow, but {}", error.what()));
  }
}

}  // namespace cleave::python
