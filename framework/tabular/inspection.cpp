#include "tabular/inspection.hpp"

#include "tabular/column.hpp"
#include "tabular/load.hpp"
#include "tabular/row_hashes.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace cleave::tabular {
namespace {

// For each feature, the rows in which it is NaN or, if it stands for a missing text cell, 1.
std::vector<std::size_t> count_gaps(const Matrix& values, const std::vector<bool>& marks_missing) {
  std::vector<std::size_t> gaps(values.columns());
  if (values.scan().missing == 0 && std::count(marks_missing.begin(), marks_missing.end(), true) == 0)
    return gaps;
  std::mutex merging;
  for_each_block(values, first_rows(values.rows()), [&](std::size_t /*first*/, std::span<const RowId> block) {
    std::vector<std::uint32_t> found;
    for_each_listed_row(values, block, [&](std::size_t /*place*/, SparseRows::Row row) {
      for (std::size_t at = 0; at < row.size(); ++at) {
        if (std::isnan(row.values[at]) || marks_missing[row.columns[at]]) found.push_back(row.columns[at]);
      }
    });
    const std::scoped_lock lock(merging);
    for (const std::uint32_t j : found) ++gaps[j];
  });
  return gaps;
}

std::size_t count_duplicates(const Table& table) {
  std::vector<std::uint64_t> hashes = row_hashes(table.values, first_rows(table.rows()));
  for (std::size_t row = 0; row < hashes.size(); ++row)
    hashes[row] += static_cast<std::uint64_t>(table.labels[row]);
  const std::vector<RowId> originals = first_equal(hashes);
  std::size_t duplicates = 0;
  for (std::size_t row = 0; row < originals.size(); ++row) duplicates += originals[row] != row ? 1 : 0;
  return duplicates;
}

std::vector<ColumnSummary> summarise_columns(const Loaded& loaded) {
  std::vector<bool> marks_missing;
  for (const ColumnUse& use : loaded.encoding.uses) {
    marks_missing.resize(marks_missing.size() + use.features());
    if (use.has_missing_value) marks_missing.back() = true;
  }
  const std::vector<std::size_t> gaps = count_gaps(loaded.table.values, marks_missing);
  const Encoding& encoding = loaded.encoding;
  const auto joins_run = [&](std::size_t j) {
    constexpr std::size_t most_listed = 100'000;
    return encoding.uses.size() > most_listed && j < encoding.uses.size() &&
           encoding.uses[j].role == Role::number;
  };
  std::vector<ColumnSummary> columns;
  for (std::size_t j = 0, end = 0; j < encoding.uses.size(); ++j) {
    const ColumnUse& use = encoding.uses[j];
    end += use.features();
    ColumnSummary& column = columns.emplace_back(ColumnSummary{
        encoding.name(j), role_name(use.role), use.features(), use.gives_features() ? gaps[end - 1] : 0,
        use.values.empty() ? use.reason : some_of(use.values), j + 1});
    for (; joins_run(j) && joins_run(j + 1); ++j, ++column.features) column.missing += gaps[end++];
    column.last = j + 1;
    if (column.last > column.first) column.name += " to " + encoding.name(j);
  }
  return columns;
}

Inspection inspect(Loaded loaded) {
  std::vector<ColumnSummary> columns = summarise_columns(loaded);
  const std::size_t duplicates = count_duplicates(loaded.table);
  return {std::move(loaded.table), std::move(columns), duplicates, std::move(loaded.per_column),
          std::move(loaded.per_value)};
}

}  // namespace
}  // namespace cleave::tabular

namespace cleave {

std::vector<Inspection> inspect_datasets(const Dataset& dataset, const FileOpener& open) {
  std::vector<Inspection> all;
  for (tabular::Loaded& loaded : tabular::load(dataset, open))
    all.push_back(tabular::inspect(std::move(loaded)));
  return all;
}

Inspection inspect_dataset(const Dataset& dataset) {
  return tabular::inspect(tabular::load_one(dataset, {}));
}

}  // namespace cleave
