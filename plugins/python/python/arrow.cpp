#include "arrow.hpp"

#include "arrow_column.hpp"
#include "interpreter.hpp"

#include <cleave/memory.hpp>
#include <cleave/parallel.hpp>
#include <cleave/threads.hpp>
#include <cleave/unpack.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace cleave::python {
namespace {

constexpr std::size_t cells_in_cache_line = 8;

// Pieces of adjacent columns, as they arrive.
struct Pieces {
  std::size_t row = 0;  // in the table, of the first cell
  std::size_t column = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> cells{};

  // An odd number of cache lines, so that the cells of a row do not compete for one set of the cache.
  std::size_t stride() const { return ((rows / cells_in_cache_line + 1) | 1U) * cells_in_cache_line; }
};

// A cache line of columns at a time, in tiles of rows that stay in the cache until they are full.
void place_rows(const Pieces& pieces, std::size_t first, std::size_t last, const RawTable& table) {
  constexpr std::size_t tile_rows = 256;
  const std::size_t stride = pieces.stride();
  for (; first < last; first += tile_rows) {
    for (std::size_t column = 0; column < pieces.columns; column += cells_in_cache_line) {
      const std::size_t count = std::min(cells_in_cache_line, pieces.columns - column);
      const double* const cells = &pieces.cells[column * stride];
      for (std::size_t i = first; i < std::min(last, first + tile_rows); ++i) {
        double* const row = table.buffer.row(pieces.row + i) + pieces.column + column;
        for (std::size_t j = 0; j < count; ++j) row[j] = cells[j * stride + i];
      }
    }
  }
}

void place(const Pieces& pieces, const RawTable& table) {
  constexpr std::size_t task_rows = 8192;
  parallel_for((pieces.rows + task_rows - 1) / task_rows, [&](std::size_t task) {
    place_rows(pieces, task * task_rows, std::min(pieces.rows, (task + 1) * task_rows), table);
  });
}

RawTable empty_table(const Value& head, const std::string& file) {
  RawTable table{.file = file, .has_header = true, .notes = head.at("notes").texts()};
  for (std::string& name : head.at("names").texts()) table.columns.push_back({std::move(name)});
  table.words.emplace_back();
  const std::size_t rows = head.at("rows").count();
  table.buffer = CellBuffer({file}, rows, table.columns.size());
  table.cells = table.buffer.matrix(rows);
  return table;
}

// Python unpacks the next block while the last pieces of one are placed.
RawTable receive_table(Interpreter& python, const std::string& file) {
  constexpr std::size_t columns_at_once = 64;
  const Value head = python.receive();
  RawTable table = empty_table(head, file);
  std::vector<ArrowColumn> columns;
  for (const Value& is_date : head.at("dates").list())
    columns.emplace_back(table, columns.size(), is_date.flag());
  Pieces pieces;
  for (Value block = python.receive(); !block.is_null(); block = python.receive()) {
    pieces.row = block.at("row").count();
    pieces.rows = block.at("rows").count();
    pieces.column = block.at("column").count();
    const std::size_t end = pieces.column + block.at("columns").count();
    for (; pieces.column < end; pieces.column += pieces.columns) {
      pieces.columns = std::min(columns_at_once, end - pieces.column);
      pieces.cells.resize(std::max(pieces.cells.size(), pieces.columns * pieces.stride()));
      for (std::size_t j = 0; j < pieces.columns; ++j)
        columns.at(pieces.column + j).receive(python, {&pieces.cells[j * pieces.stride()], pieces.rows});
      place(pieces, table);
    }
  }
  for (ArrowColumn& column : columns) column.finish();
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
