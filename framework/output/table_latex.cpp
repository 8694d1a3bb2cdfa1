// Tables for papers. A table is cut into pieces that fit a page, and each piece shrinks to the line's width.

#include "output/table_formats.hpp"
#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

// In characters. On the narrow page of LaTeX's article class, this many shrink to about two thirds.
constexpr std::size_t widest_tabular = 116;
constexpr std::size_t most_float_lines = 40;
constexpr std::size_t header_lines = 3;

// Maths mode gives a true minus sign.
std::string latex_number(double value, int decimals) {
  if (std::isinf(value)) return value > 0 ? "\\infty" : "-\\infty";
  return cell_text(Estimate{value}, decimals);
}

std::string latex_estimate(const Estimate& estimate, int decimals) {
  std::string text = latex_number(estimate.value, decimals);
  if (estimate.best) text = "\\mathbf{" + text + '}';
  if (estimate.sd) text += fmt::format("{{\\scriptstyle\\,\\pm\\,{}}}", latex_number(*estimate.sd, decimals));
  return fmt::format("${}${}", text, escape_latex(estimate.mark));
}

std::string latex_cell(const Cell& cell, int decimals) {
  if (const auto* estimate = std::get_if<Estimate>(&cell))
    return latex_estimate(*estimate, estimate->decimals.value_or(decimals));
  const std::string text = cell_text(cell, decimals);
  if (std::holds_alternative<Probability>(cell) && text[0] == '<') return "${<}" + text.substr(1) + '$';
  return text.empty() || std::holds_alternative<std::string>(cell) ? escape_latex(text) : '$' + text + '$';
}

using ColumnIndices = std::vector<std::size_t>;

std::size_t column_characters(const TextTable& table, std::size_t column) {
  std::size_t width = display_width(table.header[column]);
  for (const auto& row : table.rows) {
    if (column < row.size()) width = std::max(width, display_width(cell_text(row[column], table.decimals)));
  }
  return width + 1;
}

// Blocks of about equal size, each led by the first column.
std::vector<ColumnIndices> column_blocks(const TextTable& table) {
  const std::size_t others = table.header.size() - 1;
  std::size_t width = 0;
  for (std::size_t column = 1; column <= others; ++column) width += column_characters(table, column);
  const std::size_t room = widest_tabular - std::min(column_characters(table, 0), widest_tabular / 2);
  const std::size_t count = table.folds_columns ? std::min(others, (width + room - 1) / room) : 1;
  std::vector<ColumnIndices> blocks(std::max<std::size_t>(count, 1), ColumnIndices{0});
  for (std::size_t other = 0; other < others; ++other)
    blocks[other * blocks.size() / others].push_back(other + 1);
  return blocks;
}

void print_latex_row(std::ostream& out, const std::vector<Cell>& row, const ColumnIndices& columns,
                     int decimals) {
  for (const std::size_t column : columns) {
    out << (column > 0 ? " & " : "") << (column < row.size() ? latex_cell(row[column], decimals) : "");
  }
  out << " \\\\\n";
}

void print_tabular(std::ostream& out, const TextTable& table, std::span<const std::vector<Cell>> rows,
                   const ColumnIndices& columns) {
  out << "\\smallskip\\sbox0{\\begin{tabular}{";
  for (const std::size_t column : columns) out << (is_numeric_column(table, column) ? 'r' : 'l');
  out << "}\n\\toprule\n";
  print_latex_row(out, {table.header.begin(), table.header.end()}, columns, table.decimals);
  out << "\\midrule\n";
  for (const auto& row : rows) print_latex_row(out, row, columns, table.decimals);
  out << R"(\bottomrule
\end{tabular}}
\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\makebox[\linewidth]{\usebox0}\par
)";
}

void begin_float(std::ostream& out, const TextTable& table, bool continued) {
  out << "\\begin{table}[htbp]\n\\centering\n";
  if (!table.title.empty()) {
    out << "\\caption{" << escape_latex(table.title) << (continued ? " (continued)}\n" : "}\n");
    if (!continued && !table.label.empty()) out << "\\label{tab:" << slug(table.label) << "}\n";
  }
  out << "\\small\\setlength{\\tabcolsep}{4pt}\n";
}

}  // namespace

void print_latex(std::ostream& out, const TextTable& table) {
  out << "% Needs \\usepackage{booktabs,graphicx}\n";
  begin_float(out, table, false);
  const std::vector<ColumnIndices> blocks = column_blocks(table);
  std::span<const std::vector<Cell>> rest = table.rows;
  std::size_t lines = 0;
  do {
    const auto rows = rest.first(std::min(rest.size(), most_float_lines - header_lines));
    rest = rest.subspan(rows.size());
    for (const ColumnIndices& columns : blocks) {
      lines += header_lines + rows.size();
      if (lines > most_float_lines) {
        begin_float(out << "\\end{table}\n", table, true);
        lines = header_lines + rows.size();
      }
      print_tabular(out, table, rows, columns);
    }
  } while (!rest.empty());
  if (!table.notes.empty()) out << "\\smallskip\\footnotesize\\raggedright\n";
  for (const std::string& note : table.notes) out << escape_latex(note) << "\\par\n";
  out << "\\end{table}\n";
}

}  // namespace cleave
