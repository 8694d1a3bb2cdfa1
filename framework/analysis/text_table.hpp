#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cleave {

enum class TableFormat { table, markdown, latex, csv, json };

// Empty, text, a count or a measurement. Text stays text in every format, and numbers stay numbers.
using Cell = std::variant<std::monostate, std::string, std::int64_t, double>;

struct TextTable {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows{};
  std::vector<std::string> notes{};  // shown below, in the formats that people read
};

void print_table(std::ostream& out, const TextTable& table, TableFormat format);

// Appends users' text as one CSV field: quoted where needed, and never a spreadsheet formula.
void append_csv_field(std::string& line, std::string_view text);

}  // namespace cleave
