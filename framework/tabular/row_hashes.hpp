#pragma once

// Finding equal rows. Rows count as equal if their 64-bit hashes are.

#include <cleave/matrix.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace cleave::tabular {

// 0, 1, 2...
std::vector<RowId> first_rows(std::size_t count);

// Calls visit(place in `rows`, cells) for each row, in order. Equal numbers have equal bits, and so have
// gaps.
void for_each_row(const Matrix& values, std::span<const RowId> rows,
                  const std::function<void(std::size_t, std::span<const double>)>& visit);

// The same for only the cells that are not 0, which in sparse rows takes no time for the others.
void for_each_listed_row(const Matrix& values, std::span<const RowId> rows,
                         const std::function<void(std::size_t, SparseRows::Row)>& visit);

// The cells that an average row holds.
std::size_t held_per_row(const Matrix& values);

// Calls visit(first place, some rows) for blocks that make up `rows`, in parallel.
void for_each_block(const Matrix& values, std::span<const RowId> rows,
                    const std::function<void(std::size_t, std::span<const RowId>)>& visit);

std::vector<std::uint64_t> row_hashes(const Matrix& values, std::span<const RowId> rows);

// For each hash, the place of the first that equals it.
std::vector<RowId> first_equal(std::span<const std::uint64_t> hashes);

}  // namespace cleave::tabular
