#include "tabular/column.hpp"
#include "tabular/load.hpp"

#include <cleave/parallel.hpp>
#include "tabular/inspection.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>

namespace cleave::tabular {
namespace {

// Calls visit(row, features) for each row of one of `blocks` equal ranges.
template <class Visit>
void for_each_row(const Matrix& values, std::size_t block, std::size_t blocks, Visit visit) {
  const std::size_t run_rows = 2048 / values.columns() + 1;
  const std::size_t last = values.rows() * (block + 1) / blocks;
  std::vector<RowId> run;
  std::vector<double> cells(run_rows * values.columns());
  for (std::size_t first = values.rows() * block / blocks; first < last; first += run.size()) {
    run.resize(std::min(run_rows, last - first));
    std::iota(run.begin(), run.end(), static_cast<RowId>(first));
    values.gather(run, cells.data());
    for (std::size_t i = 0; i < run.size(); ++i)
      visit(first + i, std::span(&cells[i * values.columns()], values.columns()));
  }
}

std::size_t count_blocks(const Matrix& values) {
  return std::min(values.rows(), values.rows() * values.columns() / 500'000 + 1);
}

// For each feature, the rows in which it is NaN or, if it stands for a missing text cell, 1.
std::vector<std::size_t> count_gaps(const Matrix& values, const std::vector<bool>& marks_missing) {
  std::vector<std::size_t> gaps(values.columns());
  if (values.scan().missing == 0 && std::count(marks_missing.begin(), marks_missing.end(), true) == 0)
    return gaps;
  std::mutex merging;
  const std::size_t blocks = count_blocks(values);
  parallel_for(blocks, [&](std::size_t block) {
    std::vector<std::size_t> own(gaps.size());
    for_each_row(values, block, blocks, [&](std::size_t /*row*/, std::span<const double> row) {
      for (std::size_t j = 0; j < row.size(); ++j)
        own[j] += std::isnan(row[j]) || (row[j] == 1 && marks_missing[j]) ? 1 : 0;
    });
    const std::scoped_lock lock(merging);
    std::transform(own.begin(), own.end(), gaps.begin(), gaps.begin(), std::plus());
  });
  return gaps;
}

// Rows count as equal if their 64-bit hashes are.
std::size_t count_duplicates(const Table& table) {
  std::vector<std::uint64_t> hashes(table.rows());
  const std::size_t blocks = count_blocks(table.values);
  parallel_for(blocks, [&](std::size_t block) {
    for_each_row(table.values, block, blocks, [&](std::size_t row, std::span<const double> features) {
      hashes[row] = std::max<std::uint64_t>(
          1, hash_bytes(std::as_bytes(features)).low + static_cast<std::uint64_t>(table.labels[row]));
    });
  });
  std::vector<std::uint64_t> seen(std::bit_ceil(2 * hashes.size()));
  const std::size_t mask = seen.size() - 1;
  std::size_t duplicates = 0;
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    __builtin_prefetch(&seen[hashes[std::min(row + 16, hashes.size() - 1)] & mask]);
    std::size_t place = hashes[row] & mask;
    while (seen[place] != 0 && seen[place] != hashes[row]) place = (place + 1) & mask;
    duplicates += std::exchange(seen[place], hashes[row]) != 0 ? 1 : 0;
  }
  return duplicates;
}

std::vector<ColumnSummary> summarise_columns(const Loaded& loaded) {
  std::vector<bool> marks_missing;
  for (const ColumnUse& use : loaded.encoding.uses) {
    marks_missing.resize(marks_missing.size() + use.features());
    if (use.has_missing_value) marks_missing.back() = true;
  }
  const std::vector<std::size_t> gaps = count_gaps(loaded.table.values, marks_missing);
  std::vector<ColumnSummary> columns;
  std::size_t end = 0;
  for (const ColumnUse& use : loaded.encoding.uses) {
    end += use.features();
    columns.push_back({loaded.encoding.name(columns.size()), role_name(use.role), use.features(),
                       use.gives_features() ? gaps[end - 1] : 0,
                       use.role == Role::text ? some_of(use.values) : use.reason});
  }
  return columns;
}

}  // namespace
}  // namespace cleave::tabular

cleave::Inspection cleave::inspect_dataset(const Dataset& dataset) {
  tabular::Loaded loaded = tabular::load(dataset);
  std::vector<ColumnSummary> columns = tabular::summarise_columns(loaded);
  const std::size_t duplicates = tabular::count_duplicates(loaded.table);
  return {std::move(loaded.table), std::move(columns), duplicates};
}
