// Tables for documents: Markdown and LaTeX.

#include "output/table_formats.hpp"
#include "output/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cleave {
namespace {

using CellWriter = std::string (*)(const Cell&, int decimals);

std::string joined_cells(const TextTable& table, const std::vector<Cell>& row, std::string_view separator,
                         CellWriter write) {
  std::string line;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    if (column > 0) line += separator;
    if (column < row.size()) line += write(row[column], table.decimals);
  }
  return line;
}

std::vector<Cell> header_cells(const TextTable& table) { return {table.header.begin(), table.header.end()}; }

std::string markdown_cell(const Cell& cell, int decimals) {
  const std::string text = escape_markdown(cell_text(cell, decimals));
  const auto* estimate = std::get_if<Estimate>(&cell);
  return estimate != nullptr && estimate->best ? "**" + text + "**" : text;
}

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

}  // namespace

void print_markdown(std::ostream& out, const TextTable& table) {
  if (!table.title.empty()) out << "### " << escape_markdown(table.title) << "\n\n";
  out << "| " << joined_cells(table, header_cells(table), " | ", markdown_cell) << " |\n|";
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    out << (is_numeric_column(table, column) ? " ---: |" : " --- |");
  }
  out << '\n';
  for (const auto& row : table.rows) out << "| " << joined_cells(table, row, " | ", markdown_cell) << " |\n";
  if (!table.notes.empty()) out << '\n';
  for (const std::string& note : table.notes) out << "- " << escape_markdown(note) << '\n';
}

void print_latex(std::ostream& out, const TextTable& table) {
  out << "% Needs \\usepackage{booktabs}\n\\begin{table}[htbp]\n\\centering\n";
  if (!table.title.empty()) out << "\\caption{" << escape_latex(table.title) << "}\n";
  out << "\\smallskip\\small\\setlength{\\tabcolsep}{4pt}\n\\makebox[\\linewidth]{\\begin{tabular}{";
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    out << (is_numeric_column(table, column) ? 'r' : 'l');
  }
  out << "}\n\\toprule\n"
      << joined_cells(table, header_cells(table), " & ", latex_cell) << " \\\\\n\\midrule\n";
  for (const auto& row : table.rows) out << joined_cells(table, row, " & ", latex_cell) << " \\\\\n";
  out << "\\bottomrule\n\\end{tabular}}\n";
  if (!table.notes.empty()) out << "\\par\\smallskip\\footnotesize\\raggedright\n";
  for (const std::string& note : table.notes) out << escape_latex(note) << "\\par\n";
  out << "\\end{table}\n";
}

}  // namespace cleave
