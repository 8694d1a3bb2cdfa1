#include "output/table_formats.hpp"
#include "output/text.hpp"

namespace cleave {
namespace {

std::string markdown_cell(const Cell& cell, int decimals) {
  const std::string text = escape_markdown(cell_text(cell, decimals));
  const auto* estimate = std::get_if<Estimate>(&cell);
  return estimate != nullptr && estimate->best ? "**" + text + "**" : text;
}

void print_markdown_row(std::ostream& out, const TextTable& table, const std::vector<Cell>& row) {
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    out << "| " << (column < row.size() ? markdown_cell(row[column], table.decimals) : "") << ' ';
  }
  out << "|\n";
}

}  // namespace

void print_markdown(std::ostream& out, const TextTable& table) {
  if (!table.title.empty()) out << "### " << escape_markdown(table.title) << "\n\n";
  print_markdown_row(out, table, {table.header.begin(), table.header.end()});
  out << '|';
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    out << (is_numeric_column(table, column) ? " ---: |" : " --- |");
  }
  out << '\n';
  for (const auto& row : table.rows) print_markdown_row(out, table, row);
  if (!table.notes.empty()) out << '\n';
  for (const std::string& note : table.notes) out << "- " << escape_markdown(note) << '\n';
}

}  // namespace cleave
