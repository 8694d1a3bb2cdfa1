#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cleave {

enum class TableFormat { table, markdown, latex, csv, json };

// CSV and JSON are read by programs, and hold plain values with all their digits.
inline bool is_for_programs(TableFormat format) {
  return format == TableFormat::csv || format == TableFormat::json;
}

// A number with fixed decimals, shown as "0.973 ± 0.034*". CSV and JSON get the value alone.
struct Estimate {
  double value = 0;
  std::optional<double> sd{};
  bool best = false;              // in bold, where the format has it
  std::string_view mark{};        // a literal that points to a note
  std::optional<int> decimals{};  // by default the table's
};

// Shown with three decimals, and as "<0.001" below that.
struct Probability {
  double value = 0;
};

// Empty, text, a count or a measurement. Text stays text in every format, and numbers stay numbers.
using Cell = std::variant<std::monostate, std::string, std::int64_t, double, Estimate, Probability>;

struct TextTable {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows{};
  std::vector<std::string> notes{};  // shown below, in the formats that people read
  int decimals = 3;                  // of each Estimate
  bool folds_columns = false;        // if wider than a page it goes on below, after the first column again
  std::string label{};               // words from which LaTeX's \label is made
};

// In JSON, a list with an object for each row.
void print_table(std::ostream& out, const TextTable& table, TableFormat format);

// Blank lines part the tables. In JSON, one list with an object {title, rows, notes} for each.
void print_tables(std::ostream& out, std::span<const TextTable> tables, TableFormat format);

// Sentences between tables: wrapped, or escaped for the format. CSV and JSON get nothing.
void print_paragraph(std::ostream& out, std::string_view text, TableFormat format);

// Appends users' text as one CSV field: quoted where needed, and never a spreadsheet formula.
void append_csv_field(std::string& line, std::string_view text);

// Appends a line of so many fields, of which the last may be absent from the row.
void append_csv_row(std::string& lines, std::span<const Cell> row, std::size_t columns);

// A cell as people read it.
std::string cell_text(const Cell& cell, int decimals);

// Whether a column holds numbers, and so is aligned on the right.
bool is_numeric_column(const TextTable& table, std::size_t column);

}  // namespace cleave
