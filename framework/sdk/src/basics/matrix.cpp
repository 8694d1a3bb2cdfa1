#include <cleave/lazy.hpp>

#include <cleave/matrix.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>

namespace cleave {
namespace {

// IEEE half precision, which C++20 lacks.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::nan("");
    return (bits >> 15) != 0 ? -size : size;
  }
};

template <class T>
[[gnu::always_inline]] inline void convert_row(const Matrix::Part& part, const std::byte* __restrict row,
                                               std::size_t columns, double* __restrict out) {
  if (part.column_stride == sizeof(T) && !part.byte_swapped) {
    for (std::size_t j = 0; j < columns; ++j) {
      T number;
      std::memcpy(&number, row + j * sizeof(T), sizeof(T));
      out[j] = static_cast<double>(number);
    }
    return;
  }
  for (std::size_t j = 0; j < columns; ++j) {
    std::array<std::byte, sizeof(T)> bytes;
    std::memcpy(bytes.data(), row + j * part.column_stride, sizeof(T));
    if (part.byte_swapped) std::reverse(bytes.begin(), bytes.end());
    out[j] = static_cast<double>(std::bit_cast<T>(bytes));
  }
}

CLEAVE_VECTORIZED void read_matrix_row(const Matrix::Part& part, const std::byte* row, std::size_t columns,
                                       double* out) {
  switch (part.type) {
    case NumberType::u8:
      return convert_row<std::uint8_t>(part, row, columns, out);
    case NumberType::i8:
      return convert_row<std::int8_t>(part, row, columns, out);
    case NumberType::u16:
      return convert_row<std::uint16_t>(part, row, columns, out);
    case NumberType::i16:
      return convert_row<std::int16_t>(part, row, columns, out);
    case NumberType::u32:
      return convert_row<std::uint32_t>(part, row, columns, out);
    case NumberType::i32:
      return convert_row<std::int32_t>(part, row, columns, out);
    case NumberType::u64:
      return convert_row<std::uint64_t>(part, row, columns, out);
    case NumberType::i64:
      return convert_row<std::int64_t>(part, row, columns, out);
    case NumberType::f16:
      return convert_row<Half>(part, row, columns, out);
    case NumberType::f32:
      return convert_row<float>(part, row, columns, out);
    case NumberType::f64:
      return convert_row<double>(part, row, columns, out);
  }
}

struct RowAddress {
  const Matrix::Part* part;
  const std::byte* data;
};

RowAddress locate_row(const std::vector<Matrix::Part>& parts, std::size_t row) {
  const Matrix::Part* part = parts.data();
  for (; row >= part->rows; ++part) row -= part->rows;
  return {part, part->data + row * part->row_stride};
}

struct BlockScan {
  Hash hash;
  std::size_t missing = 0;
  std::optional<std::size_t> first_infinite;  // counted in cells
  bool whole = true;
  std::int32_t low = std::numeric_limits<std::int32_t>::max();
  std::int32_t high = std::numeric_limits<std::int32_t>::min();

  bool has_small_integers() const { return whole && std::int64_t{high} - low <= 255; }
};

// Works on the bits, since the compiler may not reorder a reduction of doubles.
CLEAVE_VECTORIZED bool all_cells_finite(const double* cells, std::size_t count) {
  std::uint64_t carries = 0;
  for (std::size_t i = 0; i < count; ++i) {
    carries |= (std::bit_cast<std::uint64_t>(cells[i]) & 0x7ff0000000000000U) + 0x0010000000000000U;
  }
  return (carries >> 63U) == 0;
}

CLEAVE_VECTORIZED void scan_whole_numbers(const double* cells, std::size_t count, BlockScan& scan) {
  // Adding 1.5 * 2^52 leaves a number's nearest integer in the low bits.
  constexpr double shift = 0x1.8p52;
  std::uint64_t differences = 0;
  std::int32_t low = scan.low;
  std::int32_t high = scan.high;
  for (std::size_t i = 0; i < count; ++i) {
    const auto nearest = static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(cells[i] + shift));
    differences |= std::bit_cast<std::uint64_t>(cells[i] - nearest) << 1U;
    low = nearest < low ? nearest : low;
    high = nearest > high ? nearest : high;
  }
  scan.whole = differences == 0;
  scan.low = low;
  scan.high = high;
}

void scan_cells(const std::vector<double>& cells, std::size_t first_cell, BlockScan& scan) {
  if (scan.whole) scan_whole_numbers(cells.data(), cells.size(), scan);
  if (scan.whole || all_cells_finite(cells.data(), cells.size())) return;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    scan.missing += static_cast<std::size_t>(std::isnan(cells[i]));
    if (std::isinf(cells[i]) && !scan.first_infinite) scan.first_infinite = first_cell + i;
  }
}

// The hash is of the numbers as doubles, so it does not depend on how a file stores them.
BlockScan scan_rows(const Matrix& matrix, std::size_t first, std::size_t last, std::size_t step) {
  BlockScan scan;
  Hasher hasher;
  std::vector<RowId> rows;
  std::vector<double> cells;
  for (; first < last; first += step) {
    rows.resize(std::min(step, last - first));
    std::iota(rows.begin(), rows.end(), static_cast<RowId>(first));
    cells.resize(rows.size() * matrix.columns());
    matrix.gather(rows, cells.data());
    hasher.add_array(cells);
    scan_cells(cells, first * matrix.columns(), scan);
  }
  scan.hash = hasher.digest();
  return scan;
}

Matrix::Scan scan_matrix(const Matrix& matrix) {
  const std::size_t step = std::max<std::size_t>(1, 2048 / std::max<std::size_t>(1, matrix.columns()));
  const std::size_t block_rows = 64 * step;
  std::vector<BlockScan> blocks((matrix.rows() + block_rows - 1) / block_rows);
  parallel_for(blocks.size(), [&](std::size_t b) {
    blocks[b] = scan_rows(matrix, b * block_rows, std::min(matrix.rows(), (b + 1) * block_rows), step);
  });

  Matrix::Scan scan;
  BlockScan all;
  Hasher hasher;
  hasher.add(matrix.rows()).add(matrix.columns());
  for (const BlockScan& block : blocks) {
    hasher.add(block.hash);
    scan.missing += block.missing;
    if (block.first_infinite && !scan.first_infinite) {
      scan.first_infinite = {*block.first_infinite / matrix.columns(),
                             *block.first_infinite % matrix.columns()};
    }
    all.whole = all.whole && block.whole;
    all.low = std::min(all.low, block.low);
    all.high = std::max(all.high, block.high);
  }
  scan.hash = hasher.digest();
  scan.small_integers = all.has_small_integers();
  return scan;
}

Matrix::Scan scan_sparse(const SparseRows& rows) {
  const SparseRows::Cells& cells = rows.cells();
  BlockScan all{.hash = {}, .first_infinite = {}, .low = 0, .high = 0};
  scan_cells(cells.values, 0, all);
  Matrix::Scan scan;
  scan.hash = Hasher()
                  .add(rows.columns())
                  .add_array(cells.starts)
                  .add_array(cells.columns)
                  .add_array(cells.values)
                  .add_array(rows.shift())
                  .digest();
  scan.missing = all.missing;
  scan.small_integers = all.has_small_integers() && rows.shift().empty();
  if (all.first_infinite) {
    const auto next_row = std::ranges::upper_bound(cells.starts, *all.first_infinite) - cells.starts.begin();
    scan.first_infinite = {static_cast<std::size_t>(next_row) - 1, cells.columns[*all.first_infinite]};
  }
  return scan;
}

std::vector<Matrix::Part> owning_parts(std::size_t columns, std::vector<double> numbers) {
  const auto owner = std::make_shared<const std::vector<double>>(std::move(numbers));
  return {{.owner = owner,
           .data = reinterpret_cast<const std::byte*>(owner->data()),
           .rows = columns == 0 ? 0 : owner->size() / columns,
           .row_stride = columns * sizeof(double),
           .column_stride = sizeof(double)}};
}

}  // namespace

std::size_t byte_size(NumberType type) {
  constexpr std::array<std::size_t, 11> sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return sizes.at(static_cast<std::size_t>(type));
}

struct Matrix::ScanCache : detail::Lazy<Scan> {};

Matrix::Matrix() : Matrix(0, std::vector<Part>()) {}

Matrix::Matrix(std::size_t columns, std::vector<Part> parts)
    : columns_(columns), parts_(std::move(parts)), scan_(std::make_shared<ScanCache>()) {
  for (const Part& part : parts_) rows_ += part.rows;
}

Matrix::Matrix(std::size_t columns, std::vector<double> row_after_row)
    : Matrix(columns, owning_parts(columns, std::move(row_after_row))) {}

Matrix::Matrix(SparseRows cells)
    : rows_(cells.rows()),
      columns_(cells.columns()),
      sparse_(std::move(cells)),
      scan_(std::make_shared<ScanCache>()) {}

void Matrix::gather(std::span<const RowId> rows, double* out) const {
  if (sparse_) return sparse_->gather(rows, out);
  // A fold's rows are scattered, so the processor cannot guess which one comes next.
  constexpr std::size_t rows_ahead = 12;
  constexpr std::size_t cache_line = 64;
  std::size_t fetched = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (; fetched < std::min(i + rows_ahead, rows.size()); ++fetched) {
      const RowAddress next = locate_row(parts_, rows[fetched]);
      const std::size_t bytes = std::min(next.part->row_stride, 16 * cache_line);
      for (std::size_t at = 0; at < bytes; at += cache_line) __builtin_prefetch(next.data + at);
      __builtin_prefetch(next.data + bytes - 1);
    }
    const RowAddress row = locate_row(parts_, rows[i]);
    read_matrix_row(*row.part, row.data, columns_, out + i * columns_);
  }
}

const Matrix::Scan& Matrix::scan() const {
  return scan_->get([this] { return sparse_ ? scan_sparse(*sparse_) : scan_matrix(*this); });
}

}  // namespace cleave
