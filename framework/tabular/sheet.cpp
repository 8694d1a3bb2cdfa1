#include "tabular/sheet.hpp"

#include "tabular/codes.hpp"

#include <cleave/parallel.hpp>
#include <cleave/unicode.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::tabular {

Sheet::Sheet(Source source) {
  names_.reserve(source.table.columns.size());
  for (RawColumn& column : source.table.columns) {
    column.name = composed(trimmed(column.name));
    names_.push_back(column.name);
  }
  source_ = std::make_shared<const Source>(std::move(source));
  table_ = RawTablePtr(source_, &source_->table);
  // A separator at the end of each line makes such a column. An array has the columns it was saved with.
  const bool from_text = !table_->lines.empty();
  while (from_text && width() > 1 && names_.back().empty() && is_empty(width() - 1)) names_.pop_back();
}

std::vector<double> Sheet::cells(std::size_t index) const {
  std::vector<double> all = column(index).cells();
  for (std::size_t row = 0; kept_ && row < rows(); ++row) all[row] = all[raw_row(row)];
  all.resize(rows());
  return all;
}

bool Sheet::is_empty(std::size_t index) const {
  if (table_->columns[index].has_words) return false;
  const std::vector<double> all = cells(index);
  return std::all_of(all.begin(), all.end(), [](double cell) { return std::isnan(cell); });
}

void Sheet::read_text(std::span<const std::size_t> columns, Spelling spelling) {
  const auto read = [&](const Column& source, Spelling how) {
    Levels levels = read_levels({&source, 1}, how);
    if (kept_) keep_rows(levels, *kept_);
    return levels;
  };
  for (const std::size_t index : columns) texts_[index] = {};
  parallel_for(columns.size(), [&](std::size_t i) { text(columns[i]) = read(column(columns[i]), spelling); });
  std::vector<std::size_t> again(columns.begin(), columns.end());
  std::erase_if(again,
                [&](std::size_t index) { return !spelling_matters(text(index), Padding::tells_apart); });
  const std::vector<Column> spelled = as_spelled(table_, again);
  parallel_for(again.size(), [&](std::size_t i) {
    Levels& levels = text(again[i]);
    levels = with_spelling(std::move(levels), read(spelled[i], Spelling::always), rows());
  });
}

}  // namespace cleave::tabular
