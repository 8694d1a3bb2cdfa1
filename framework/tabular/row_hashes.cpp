#include "tabular/row_hashes.hpp"

#include <cleave/cells.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace cleave::tabular {
namespace {

// Gives -0 the bits of 0, and all NaNs the same bits.
CLEAVE_VECTORIZED void unify_bits(double* cells, std::size_t count) {
  constexpr std::uint64_t infinity = 0x7ff0000000000000U;
  for (std::size_t i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<std::uint64_t>(cells[i]);
    const auto size = static_cast<std::int64_t>(bits & ~(std::uint64_t{1} << 63U));
    const std::uint64_t unless_zero = size == 0 ? 0 : bits;
    cells[i] = std::bit_cast<double>(size > static_cast<std::int64_t>(infinity)
                                         ? std::bit_cast<std::uint64_t>(missing_cell)
                                         : unless_zero);
  }
}

}  // namespace

std::vector<RowId> first_rows(std::size_t count) {
  std::vector<RowId> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

void for_each_row(const Matrix& values, std::span<const RowId> rows,
                  const std::function<void(std::size_t, std::span<const double>)>& visit) {
  const std::size_t width = values.columns();
  const std::size_t run_rows = 2048 / width + 1;
  std::vector<double> cells(run_rows * width);
  for (std::size_t first = 0; first < rows.size(); first += run_rows) {
    const std::span<const RowId> run = rows.subspan(first, std::min(run_rows, rows.size() - first));
    values.gather(run, cells.data());
    unify_bits(cells.data(), run.size() * width);
    for (std::size_t i = 0; i < run.size(); ++i) visit(first + i, {&cells[i * width], width});
  }
}

void for_each_listed_row(const Matrix& values, std::span<const RowId> rows,
                         const std::function<void(std::size_t, SparseRows::Row)>& visit) {
  SparseRows::Cells cells;
  const auto finish = [&](std::size_t place) {
    visit(place, {cells.columns, cells.values});
    cells.columns.clear();
    cells.values.clear();
    cells.starts.resize(1);
  };
  if (values.sparse() == nullptr) {
    return for_each_row(values, rows, [&](std::size_t place, std::span<const double> row) {
      cells.add_row(row);
      finish(place);
    });
  }
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const SparseRows::Row row = (*values.sparse())[rows[place]];
    if (std::ranges::all_of(row.values, [](double value) { return std::abs(value) > 0; })) {
      visit(place, row);  // it has no 0 and no gap
      continue;
    }
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (row.values[at] != 0) cells.add(row.columns[at], row.values[at]);
    }
    unify_bits(cells.values.data(), cells.values.size());
    finish(place);
  }
}

std::size_t held_per_row(const Matrix& values) {
  return values.sparse() == nullptr ? values.columns() : values.sparse()->nonzeros() / values.rows() + 1;
}

void for_each_block(const Matrix& values, std::span<const RowId> rows,
                    const std::function<void(std::size_t, std::span<const RowId>)>& visit) {
  const std::size_t block_rows = 500'000 / held_per_row(values) + 1;
  parallel_for((rows.size() + block_rows - 1) / block_rows, [&](std::size_t block) {
    const std::size_t first = block * block_rows;
    visit(first, rows.subspan(first, std::min(block_rows, rows.size() - first)));
  });
}

std::vector<std::uint64_t> row_hashes(const Matrix& values, std::span<const RowId> rows) {
  std::vector<std::uint64_t> hashes(rows.size());
  for_each_block(values, rows, [&](std::size_t first, std::span<const RowId> block) {
    if (values.sparse() != nullptr) {
      return for_each_listed_row(values, block, [&](std::size_t i, SparseRows::Row row) {
        hashes[first + i] = Hasher().add_array(row.columns).add_array(row.values).digest().low;
      });
    }
    for_each_row(values, block, [&](std::size_t i, std::span<const double> cells) {
      hashes[first + i] = hash_bytes(std::as_bytes(cells)).low;
    });
  });
  return hashes;
}

std::vector<RowId> first_equal(std::span<const std::uint64_t> hashes) {
  // Open addressing. A slot holds a hash's upper half, which settles most comparisons, and its place plus 1.
  constexpr std::uint64_t upper = 0xffffffff00000000U;
  std::vector<std::uint64_t> slots(std::bit_ceil(hashes.size() + hashes.size() / 2 + 1));
  const std::size_t mask = slots.size() - 1;
  std::vector<RowId> firsts(hashes.size());
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    __builtin_prefetch(&slots[hashes[std::min(i + 16, hashes.size() - 1)] & mask]);
    const auto holds_other = [&](std::uint64_t slot) {
      return slot != 0 && (((slot ^ hashes[i]) & upper) != 0 || hashes[(slot & ~upper) - 1] != hashes[i]);
    };
    std::size_t place = hashes[i] & mask;
    while (holds_other(slots[place])) place = (place + 1) & mask;
    if (slots[place] == 0) slots[place] = (hashes[i] & upper) | (i + 1);
    firsts[i] = static_cast<RowId>((slots[place] & ~upper) - 1);
  }
  return firsts;
}

}  // namespace cleave::tabular
