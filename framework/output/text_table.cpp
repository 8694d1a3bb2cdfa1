#include "output/text_table.hpp"

#include "output/json.hpp"
#include "output/table_formats.hpp"
#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

std::string fixed_text(double value, int decimals) {
  if (std::abs(value) >= 1e6) return fmt::format("{:.3g}", value);
  const bool rounds_to_zero = std::abs(value) < 0.5 * std::pow(10.0, -decimals);
  return fmt::format("{:.{}f}", rounds_to_zero ? 0.0 : value, decimals);
}

struct CellText {
  int decimals;

  std::string operator()(std::monostate /*empty*/) const { return {}; }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(std::int64_t count) const { return std::to_string(count); }
  std::string operator()(double number) const { return fmt::format("{:.6g}", number); }
  std::string operator()(const Estimate& estimate) const {
    const int shown = estimate.decimals.value_or(decimals);
    const std::string spread = estimate.sd ? " ± " + fixed_text(*estimate.sd, shown) : "";
    return fmt::format("{}{}{}", fixed_text(estimate.value, shown), spread, estimate.mark);
  }
  std::string operator()(Probability probability) const {
    return probability.value < 0.001 ? "<0.001" : fixed_text(probability.value, 3);
  }
};

void print_json_tables(std::ostream& out, std::span<const TextTable> tables) {
  out << '[';
  for (const TextTable& table : tables) {
    out << (&table == tables.data() ? "" : ",\n") << "{\"title\": " << json_text(table.title)
        << ", \"rows\": ";
    print_records(out, table, TableFormat::json);
    out << ", \"notes\": " << json_text(list_value(table.notes)) << '}';
  }
  out << "]\n";
}

}  // namespace

std::string cell_text(const Cell& cell, int decimals) { return std::visit(CellText{decimals}, cell); }

bool is_numeric_column(const TextTable& table, std::size_t column) {
  return std::any_of(table.rows.begin(), table.rows.end(), [column](const std::vector<Cell>& row) {
    return column < row.size() && !std::holds_alternative<std::monostate>(row[column]) &&
           !std::holds_alternative<std::string>(row[column]);
  });
}

void print_table(std::ostream& out, const TextTable& table, TableFormat format) {
  switch (format) {
    case TableFormat::table:
      return print_aligned(out, table);
    case TableFormat::markdown:
      return print_markdown(out, table);
    case TableFormat::latex:
      return print_latex(out, table);
    case TableFormat::csv:
      return print_records(out, table, format);
    case TableFormat::json:
      print_records(out, table, TableFormat::json);
      out << '\n';
  }
}

void print_tables(std::ostream& out, std::span<const TextTable> tables, TableFormat format) {
  if (format == TableFormat::json) return print_json_tables(out, tables);
  for (const TextTable& table : tables) {
    if (&table != tables.data()) out << '\n';
    print_table(out, table, format);
  }
}

void print_paragraph(std::ostream& out, std::string_view text, TableFormat format) {
  if (format == TableFormat::markdown) out << escape_markdown(text) << '\n';
  if (format == TableFormat::latex) out << escape_latex(text) << '\n';
  if (format != TableFormat::table) return;
  for (const std::string& line : wrapped(visible(text), page_width)) out << line << '\n';
}

}  // namespace cleave
