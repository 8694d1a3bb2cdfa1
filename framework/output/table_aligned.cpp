#include "output/table_formats.hpp"
#include "output/text.hpp"

#include <algorithm>

namespace cleave {
namespace {

constexpr std::size_t column_gap = 2;

// The header's cell and each row's, all padded to one width.
struct AlignedColumn {
  std::vector<std::string> cells;
  std::size_t width = 0;
};

// Of an estimate's text, the columns after its value, so that the values line up.
std::size_t width_after_value(const Cell& cell, int decimals) {
  const auto* estimate = std::get_if<Estimate>(&cell);
  if (estimate == nullptr) return 0;
  return display_width(cell_text(cell, decimals)) -
         cell_text(Estimate{estimate->value}, estimate->decimals.value_or(decimals)).size();
}

AlignedColumn align_column(const TextTable& table, std::size_t index) {
  AlignedColumn column{{visible(table.header[index])}};
  std::vector<std::size_t> tails;
  for (const auto& row : table.rows) {
    const Cell cell = index < row.size() ? row[index] : Cell{};
    column.cells.push_back(visible(cell_text(cell, table.decimals)));
    tails.push_back(width_after_value(cell, table.decimals));
  }
  const std::size_t longest_tail = tails.empty() ? 0 : *std::max_element(tails.begin(), tails.end());
  for (std::size_t row = 0; row < tails.size(); ++row) {
    const bool is_estimate =
        index < table.rows[row].size() && std::holds_alternative<Estimate>(table.rows[row][index]);
    if (is_estimate) column.cells[row + 1].append(longest_tail - tails[row], ' ');
  }
  for (const std::string& cell : column.cells) column.width = std::max(column.width, display_width(cell));
  const bool on_right = is_numeric_column(table, index);
  for (std::string& cell : column.cells) {
    cell.insert(on_right ? 0 : cell.size(), column.width - display_width(cell), ' ');
  }
  return column;
}

void print_columns(std::ostream& out, const std::vector<const AlignedColumn*>& columns) {
  const auto print_line = [&](const auto& text_of) {
    std::string line;
    for (const AlignedColumn* column : columns) line += text_of(*column) + std::string(column_gap, ' ');
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  };
  for (std::size_t row = 0; row < columns.front()->cells.size(); ++row) {
    print_line([row](const AlignedColumn& column) { return column.cells[row]; });
    if (row == 0) print_line([](const AlignedColumn& column) { return std::string(column.width, '-'); });
  }
}

void print_body(std::ostream& out, const TextTable& table) {
  std::vector<AlignedColumn> columns;
  columns.reserve(table.header.size());
  for (std::size_t index = 0; index < table.header.size(); ++index) {
    columns.push_back(align_column(table, index));
  }
  std::vector<const AlignedColumn*> block;
  std::size_t width = 0;
  for (const AlignedColumn& column : columns) {
    if (table.folds_columns && block.size() > 1 && width + column.width > page_width) {
      print_columns(out, block);
      out << '\n';
      block.resize(1);
      width = columns.front().width + column_gap;
    }
    block.push_back(&column);
    width += column.width + column_gap;
  }
  if (!block.empty()) print_columns(out, block);
}

}  // namespace

void print_aligned(std::ostream& out, const TextTable& table) {
  if (!table.title.empty()) print_paragraph(out, table.title, TableFormat::table);
  print_body(out, table);
  for (const std::string& note : table.notes) {
    const char* indent = "  ";
    for (const std::string& line : wrapped(visible(note), page_width - 4)) {
      out << indent << line << '\n';
      indent = "    ";
    }
  }
}

}  // namespace cleave
