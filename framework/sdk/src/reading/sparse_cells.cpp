#include <cleave/sparse_cells.hpp>

#include <cleave/cells.hpp>
#include <cleave/memory.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

void sort_cells(std::span<std::uint32_t> columns, std::span<double> values) {
  if (std::is_sorted(columns.begin(), columns.end())) return;
  std::vector<std::pair<std::uint32_t, double>> pairs(columns.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {columns[i], values[i]};
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (std::size_t i = 0; i < pairs.size(); ++i) std::tie(columns[i], values[i]) = pairs[i];
}

}  // namespace

void check_sparse_shape(const Location& where, std::size_t rows, std::size_t columns, std::size_t cells) {
  constexpr std::string_view narrow_it = "renumber, select or hash the features first";
  if (columns > max_sparse_columns) {
    throw InputError(where,
                     fmt::format("{} columns are more than the limit of {}", columns, max_sparse_columns),
                     narrow_it);
  }
  check_shape(where, rows, 0);
  // A row has its label, splits and predictions, and a column its name and use, even if all its cells are 0.
  const std::size_t needed = 56 * rows + 300 * columns + 12 * cells;
  if (needed < std::size_t{4} << 20U || needed <= memory_limit() / 10 * 9) return;
  throw InputError(
      where,
      fmt::format("{} sparse rows of {} columns need {:.1f} GB, which does not fit in {:.1f} GB of "
                  "memory",
                  rows, columns, static_cast<double>(needed) / 1e9,
                  static_cast<double>(memory_limit()) / 1e9),
      narrow_it);
}

void tidy_rows(SparseRows::Cells& cells) {
  std::size_t kept = 0;
  std::size_t at = 0;
  for (std::size_t& end : std::span(cells.starts).subspan(1)) {
    sort_cells(std::span(cells.columns).subspan(at, end - at), std::span(cells.values).subspan(at, end - at));
    while (at < end) {
      const std::uint32_t column = cells.columns[at];
      double sum = cells.values[at];
      for (++at; at < end && cells.columns[at] == column; ++at) sum += cells.values[at];
      if (sum == 0) continue;
      cells.columns[kept] = column;
      cells.values[kept++] = sum;
    }
    end = kept;
  }
  cells.columns.resize(kept);
  cells.values.resize(kept);
}

SparseRows::Cells stacked_rows(std::vector<SparseRows::Cells> pieces) {
  if (pieces.size() == 1) return std::move(pieces.front());
  std::size_t count = 0;
  for (const SparseRows::Cells& piece : pieces) count += piece.values.size();
  SparseRows::Cells all;
  all.columns.reserve(count);
  all.values.reserve(count);
  for (SparseRows::Cells& piece : pieces) {
    for (const std::size_t end : std::span(piece.starts).subspan(1))
      all.starts.push_back(all.values.size() + end);
    all.columns.insert(all.columns.end(), piece.columns.begin(), piece.columns.end());
    all.values.insert(all.values.end(), piece.values.begin(), piece.values.end());
    piece = {};
  }
  return all;
}

}  // namespace cleave
