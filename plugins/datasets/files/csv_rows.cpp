#include "csv.hpp"
#include "csv_cursor.hpp"

#include <cleave/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <exception>

namespace cleave::files {
namespace {

// Turns a field into a cell.
class CellReader {
 public:
  explicit CellReader(const CsvLayout& layout) : layout_(layout) {
    for (const std::string& marker : layout.missing.value_or(std::vector<std::string>())) {
      if (const auto number = parse_number(marker, layout.decimal)) missing_numbers_.push_back(*number);
    }
  }

  bool has_missing_numbers() const { return !missing_numbers_.empty(); }

  // Nothing for a word.
  std::optional<double> cell(std::string_view field, bool quoted_text) const {
    const auto& markers = layout_.missing;
    const bool missing = markers ? field.empty() || std::count(markers->begin(), markers->end(), field) > 0
                         : quoted_text ? field.empty()
                                       : is_missing_marker(field);
    if (missing) return missing_cell;
    const std::optional<double> number = parse_number(field, layout_.decimal);
    if (number && std::count(missing_numbers_.begin(), missing_numbers_.end(), *number) > 0)
      return missing_cell;
    return number;
  }

 private:
  const CsvLayout& layout_;
  std::vector<double> missing_numbers_;
};

enum CellKind : std::uint8_t { word_cell = 1, padded_cell = 2 };

// The rows that start in one chunk.
struct ChunkRows {
  std::size_t first_row = 0;  // in the buffer, where it has room for all that it could hold
  std::size_t rows = 0;
  std::size_t comments = 0;
  Place end;
  std::vector<std::uint8_t> kinds;  // of each column's cells
  bool failed = true;
};

// Chunks are read in parallel, each on the guess that it starts with a record. The guess is wrong after a
// line break within quotes. So the chunks are then checked in order, and any in doubt is read again.
class RowReader {
 public:
  RowReader(const Input& text, const CsvLayout& layout, std::span<const std::size_t> as_words)
      : text_(text),
        layout_(layout),
        cells_(layout),
        filled_end_(text.bytes.find_last_not_of(" \r\n") + 1),
        chunks_(split_into_chunks(text, layout.data)),
        found_(chunks_.size()),
        slots_(as_words.empty() ? 0 : layout.width, unread),
        table_{text.file} {
    for (std::size_t i = 0; i < as_words.size(); ++i) slots_[as_words[i]] = i;
    table_.columns.resize(as_words.empty() ? layout.width : as_words.size());
    std::size_t rows = 0;
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
      found_[i].first_row = rows;
      // A row takes a byte for each column, and one that turns out not to be a row is written too.
      rows += std::min(chunks_[i].lines, (chunks_[i].end - chunks_[i].start.offset) / layout.width + 2);
    }
    table_.buffer = CellBuffer({text.file}, rows, table_.columns.size());
    table_.lines.resize(rows);
    table_.words.resize(chunks_.size());
  }

  RawTable read() {
    parallel_for(chunks_.size(), [&](std::size_t i) {
      try {
        read_chunk(i, chunks_[i].start, text_.bytes.substr(0, chunks_[i].end));
      } catch (const InputError&) {
        found_[i].failed = true;
      }
    });
    Place place = layout_.data;
    for (std::size_t i = 0; i < chunks_.size(); place = found_[i++].end) {
      if (found_[i].failed || place.offset != chunks_[i].start.offset) read_chunk(i, place, text_.bytes);
    }
    gather_chunks();
    return std::move(table_);
  }

 private:
  static constexpr std::size_t unread = SIZE_MAX;

  void read_chunk(std::size_t i, Place start, std::string_view bytes) {
    ChunkRows found{.first_row = found_[i].first_row,
                    .end = start,
                    .kinds = std::vector<std::uint8_t>(table_.columns.size()),
                    .failed = false};
    Words words(i);
    CsvCursor cursor(bytes, start, {layout_.separator, layout_.quotes});
    for (; found.end.offset < chunks_[i].end; found.end = cursor.place()) {
      const std::size_t row = found.first_row + found.rows;
      const auto [fields, empty] = read_record(cursor, table_.buffer.row(row), words, found.kinds);
      if (cursor.fault() != CsvCursor::Fault::none) refuse_quote(cursor);
      if (fields == layout_.width && (!empty || keeps_empty_row(found.end))) {
        table_.lines[row] = static_cast<std::uint32_t>(found.end.line);
        ++found.rows;
      } else if (bytes[found.end.offset] == '#') {
        ++found.comments;
      } else if (!empty) {
        refuse_width(found.end, fields);
      }
    }
    found_[i] = std::move(found);
    table_.words[i] = std::move(words);
  }

  // In a file of one column a blank line is a row too, but not among those that end the file.
  bool keeps_empty_row(Place place) const { return layout_.keeps_empty_rows && place.offset < filled_end_; }

  // Gives the number of fields, and whether all are empty.
  std::pair<std::size_t, bool> read_record(CsvCursor& cursor, double* row, Words& words,
                                           std::vector<std::uint8_t>& kinds) const {
    const fast_float::parse_options options(fast_float::chars_format::general,
                                            layout_.decimal == DecimalMark::comma ? ',' : '.');
    const bool as_words = !slots_.empty();
    const std::size_t plain_columns = as_words || cells_.has_missing_numbers() ? 0 : layout_.width;
    std::size_t column = 0;
    std::size_t empty = 0;
    do {
      if (column < plain_columns && cursor.take_number(options, row[column])) continue;
      const bool quoted = cursor.at_quote();
      const std::string_view field = cursor.take_field();
      empty += field.empty() ? 1 : 0;
      const std::size_t slot = column >= layout_.width ? unread : as_words ? slots_[column] : column;
      if (slot == unread) continue;
      const std::optional<double> cell = as_words && !field.empty()
                                             ? std::nullopt
                                             : cells_.cell(field, quoted && layout_.quotes_text[column]);
      if (!cell || is_zero_padded(field)) kinds[slot] |= cell ? padded_cell : word_cell;
      row[slot] = cell ? *cell : words.cell(field);
    } while (++column, cursor.take_separator());
    return {column, empty == column};
  }

  // Closes the gaps that empty rows and line breaks within quotes left between the chunks.
  void gather_chunks() {
    std::size_t rows = 0;
    std::size_t comments = 0;
    for (const ChunkRows& found : found_) {
      if (rows != found.first_row) {
        std::memmove(table_.buffer.row(rows), table_.buffer.row(found.first_row),
                     found.rows * table_.columns.size() * sizeof(double));
        std::memmove(&table_.lines[rows], &table_.lines[found.first_row], found.rows * sizeof(std::uint32_t));
      }
      rows += found.rows;
      comments += found.comments;
      for (std::size_t j = 0; j < table_.columns.size(); ++j) {
        table_.columns[j].has_words |= (found.kinds[j] & word_cell) != 0;
        table_.columns[j].zero_padded |= (found.kinds[j] & padded_cell) != 0;
      }
    }
    table_.lines.resize(rows);
    table_.cells = table_.buffer.matrix(rows);
    if (comments > 0)
      table_.notes.push_back(fmt::format("comment lines skipped among the rows: {}", comments));
  }

  [[noreturn]] void refuse_quote(const CsvCursor& cursor) const {
    throw InputError({text_.file, cursor.fault_line()},
                     cursor.fault() == CsvCursor::Fault::open_quote
                         ? "a quote opens here and is never closed"
                         : "a quote opens here, but does not close at the end of a cell",
                     "put the whole cell in quotes, and write a quote within it twice: \"5\"\" disk\"; or "
                     "set `quotes: false` if they are ordinary characters");
  }

  [[noreturn]] void refuse_width(Place place, std::size_t fields) const {
    const std::size_t number = place.line;
    const bool first = layout_.names.empty() && place.offset == layout_.data.offset;
    const char* remedy = first ? "set `header: true` if it names the columns but for the row names, or pass "
                                 "over a title with `skip`"
                         : fields < layout_.width
                             ? "give the row a cell for each column, or delete it; or set `separator`"
                             : "put a cell that holds the separator in quotes; or set `separator`";
    throw InputError({text_.file, number},
                     fmt::format("the table has {} columns, but this line has {}: {}", layout_.width, fields,
                                 shown(take_line(text_, place))),
                     remedy);
  }

  const Input& text_;
  const CsvLayout& layout_;
  CellReader cells_;
  std::size_t filled_end_;  // past the last byte that is not blank
  std::vector<Chunk> chunks_;
  std::vector<ChunkRows> found_;
  std::vector<std::size_t> slots_;  // where each column goes, if only some are read
  RawTable table_;
};

}  // namespace

RawTable read_csv_rows(const Input& text, const CsvLayout& layout, std::span<const std::size_t> as_words) {
  return RowReader(text, layout, as_words).read();
}

}  // namespace cleave::files
