#include "tabular/column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cleave::tabular {

void Column::for_each_run(const std::function<void(std::size_t, std::span<const double>)>& visit) const {
  constexpr std::size_t run = 4096;
  constexpr std::array<RowId, 1> only_row{0};
  std::vector<double> cells;
  std::size_t row = 0;
  for (const Matrix::Part& part : table->cells.parts()) {
    for (std::size_t first = 0; first < part.rows; first += run, row += cells.size()) {
      cells.resize(std::min(run, part.rows - first));
      // Seen as one row of the transposed matrix, the run is converted in one call.
      Matrix::Part transposed = part;
      transposed.data += first * part.row_stride + index * part.column_stride;
      transposed.rows = 1;
      transposed.column_stride = part.row_stride;
      Matrix(cells.size(), std::vector{transposed}).gather(only_row, cells.data());
      visit(row, cells);
    }
  }
}

std::vector<double> Column::cells() const {
  std::vector<double> all;
  all.reserve(table->rows());
  for_each_run([&](std::size_t /*first*/, std::span<const double> run) {
    all.insert(all.end(), run.begin(), run.end());
  });
  return all;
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
  if (table->lines.empty()) {
    throw InputError({table->file}, fmt::format("row {}: {} {}", row + 1, title(), problem), remedy);
  }
  throw InputError({table->file, table->lines[row]}, fmt::format("{} {}", title(), problem), remedy);
}

void Column::refuse(std::string_view problem, std::string_view remedy) const {
  throw InputError({table->file}, fmt::format("{} {}", title(), problem), remedy);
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
