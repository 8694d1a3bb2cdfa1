#include "tabular/sheet.hpp"

#include <cleave/unicode.hpp>

#include <cleave/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::tabular {
namespace {

void check_side_table(const RawTable& table, const RawTablePtr& side, const char* what) {
  if (!side) return;
  if (side->columns.size() != 1) {
    throw InputError({side->file}, fmt::format("the {} have {} columns", what, side->columns.size()),
                     "give one value for each row; for one-hot rows, save their argmax");
  }
  if (side->rows() != table.rows()) {
    throw InputError({side->file},
                     fmt::format("there are {} {} for the {} of {}", side->rows(), what,
                                 count_of(table.rows(), "row"), table.file),
                     "check that the two files belong together");
  }
}

}  // namespace

Sheet::Sheet(RawTable table) {
  if (table.rows() == 0 || table.columns.empty()) throw InputError({table.file}, "there are no rows of data");
  if (table.columns.size() != table.cells.columns()) {
    throw InputError({table.file},
                     "the dataset plugin describes another number of columns than its cells have");
  }
  check_side_table(table, table.labels, "labels");
  check_side_table(table, table.groups, "groups");
  check_side_table(table, table.folds, "folds");
  names_.reserve(table.columns.size());
  for (RawColumn& column : table.columns) {
    column.name = composed(trimmed(column.name));
    names_.push_back(column.name);
  }
  table_ = std::make_shared<const RawTable>(std::move(table));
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

std::vector<double> Sheet::row(std::size_t row) const {
  std::vector<double> all(table_->columns.size());
  const RowId id = raw_row(row);
  table_->cells.gather({&id, 1}, all.data());
  return all;
}

bool Sheet::is_empty(std::size_t index) const {
  if (table_->columns[index].has_words) return false;
  const std::vector<double> all = cells(index);
  return std::all_of(all.begin(), all.end(), [](double cell) { return std::isnan(cell); });
}

void Sheet::read_text(std::span<const std::size_t> columns, Spelling spelling) {
  const auto read = [&](std::span<const std::size_t> indices, const std::vector<Column>& sources) {
    parallel_for(indices.size(), [&](std::size_t i) {
      Levels& levels = text(indices[i]) = read_levels({&sources[i], 1}, spelling);
      if (kept_) keep_rows(levels, *kept_);
    });
  };
  std::vector<Column> sources;
  for (const std::size_t index : columns) {
    texts_[index] = {};
    sources.push_back(column(index));
  }
  read(columns, sources);
  std::vector<std::size_t> again(columns.begin(), columns.end());
  std::erase_if(again, [&](std::size_t index) { return !text(index).needs_spelling; });
  read(again, as_spelled(table_, again));
}

}  // namespace cleave::tabular
