#include "tabular/column.hpp"

#include <cleave/columns.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::tabular {

void Column::for_each_run(const std::function<void(std::size_t, std::span<const double>)>& visit) const {
  constexpr std::size_t run = 4096;
  std::vector<double> cells;
  for (std::size_t first = 0; first < table->rows(); first += run) {
    cells.resize(std::min(run, table->rows() - first));
    copy_column(table->cells, index, first, cells);
    visit(first, cells);
  }
}

std::vector<double> Column::cells() const {
  std::vector<double> all(table->rows());
  copy_column(table->cells, index, 0, all);
  return all;
}

bool Column::is_empty() const {
  if (raw().has_words) return false;
  const std::vector<double> all = cells();
  return std::all_of(all.begin(), all.end(), [](double cell) { return std::isnan(cell); });
}

std::string Column::text(double cell) const {
  return is_word(cell) ? word(cell) : std::isnan(cell) ? "" : number_text(cell);
}

Location Column::place(std::size_t row) const {
  if (locate) return (*locate)(row, index);
  return {table->file, table->lines.empty() ? 0 : table->lines[row]};
}

std::string Column::title() const {
  if (!raw().name.empty()) return "column " + shown(raw().name);
  return table->columns.size() == 1 ? "the column" : fmt::format("column {}", index + 1);
}

std::string Column::skip_remedy(std::size_t row) const {
  if (row != 0 || !table->has_header || table->lines.empty()) return "";
  return fmt::format("; set `skip: {}` if this line is the header, below a title", table->lines.front() - 1);
}

void Column::refuse(std::size_t row, std::string_view problem, std::string_view remedy) const {
  const Location where = place(row);
  const std::string in_row = where.line > 0 || locate ? "" : fmt::format("row {}: ", row + 1);
  throw InputError(where, fmt::format("{}{} {}", in_row, title(), problem), remedy);
}

void Column::refuse(std::string_view problem, std::string_view remedy) const {
  throw InputError({place(0).file}, fmt::format("{} {}", title(), problem), remedy);
}

void refuse_stacked(std::span<const Column> columns, std::size_t row, std::string_view problem,
                    std::string_view remedy) {
  const Column* column = columns.data();
  for (; row >= column->table->rows(); ++column) row -= column->table->rows();
  column->refuse(row, problem, remedy);
}

std::vector<Column> as_spelled(const RawTablePtr& table, std::span<const std::size_t> columns) {
  const bool again = table->spell && !columns.empty();
  const RawTablePtr source = again ? std::make_shared<const RawTable>(table->spell(columns)) : table;
  std::vector<Column> spelled;
  for (std::size_t i = 0; i < columns.size(); ++i) spelled.push_back({source, again ? i : columns[i]});
  return spelled;
}

std::vector<std::string> written_cells(const Column& column) {
  std::vector<double> cells = column.cells();
  const bool all_words =
      std::all_of(cells.begin(), cells.end(), [&](double cell) { return column.is_word(cell); });
  const Column source = all_words ? column : as_spelled(column.table, {&column.index, 1}).front();
  if (!all_words) cells = source.cells();
  std::vector<std::string> texts(cells.size());
  std::transform(cells.begin(), cells.end(), texts.begin(), [&](double cell) { return source.text(cell); });
  return texts;
}

bool takes_missing_marks(const RawTable& table) { return table.dialect.is_map() && !table.lines.empty(); }

std::string missing_mark_hint(const RawTable& table) {
  if (!takes_missing_marks(table) || table.dialect.find("missing") != nullptr) return "";
  return "; NA, null and the like count as missing, unless `missing: []` is set";
}

std::string number_text(double number) { return fmt::format("{}", number == 0 ? 0 : number); }

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string some_of(std::span<const std::string> items) {
  constexpr std::size_t most = 8;
  std::string list;
  for (const std::string& item : items.first(std::min(most, items.size()))) {
    list += (list.empty() ? "" : ", ") + item;
  }
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

std::string some_shown(std::span<const std::string> texts) {
  std::vector<std::string> quoted(texts.size());
  std::transform(texts.begin(), texts.end(), quoted.begin(), shown);
  return some_of(quoted);
}

}  // namespace cleave::tabular
