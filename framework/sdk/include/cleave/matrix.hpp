#pragma once

#include <cleave/hash.hpp>
#include <cleave/sparse.hpp>
#include <cleave/types.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace cleave {

enum class NumberType { u8, i8, u16, i16, u32, i32, u64, i64, f16, f32, f64 };

std::size_t byte_size(NumberType type);

// A table's numbers, left in the type and the place they came in: a mapped file is never copied.
// NaN is a missing number. Copies share the numbers.
class Matrix {
 public:
  // Consecutive rows in one piece of memory, which need not be aligned.
  struct Part {
    std::shared_ptr<const void> owner;  // keeps `data` alive
    const std::byte* data = nullptr;
    NumberType type = NumberType::f64;
    std::size_t rows = 0;
    std::size_t row_stride = 0;     // in bytes
    std::size_t column_stride = 0;  // in bytes; reading is fastest when a row's numbers are adjacent
    bool byte_swapped = false;
  };

  // What one pass over all the numbers finds.
  struct Scan {
    struct Cell {
      std::size_t row = 0;
      std::size_t column = 0;
    };
    Hash hash;
    std::size_t missing = 0;
    std::optional<Cell> first_infinite;
    bool small_integers = false;  // all are whole, and within 255 of each other
  };

  Matrix();
  Matrix(std::size_t columns, std::vector<Part> parts);
  Matrix(std::size_t columns, std::vector<double> row_after_row);
  explicit Matrix(SparseRows cells);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  const std::vector<Part>& parts() const { return parts_; }
  const SparseRows* sparse() const { return sparse_ ? &*sparse_ : nullptr; }  // if so, there are no parts

  // Writes the given rows to `out`, one after another.
  void gather(std::span<const RowId> rows, double* out) const;

  // Made in parallel on the first call, and kept.
  const Scan& scan() const;

 private:
  struct ScanCache;

  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<Part> parts_;
  std::optional<SparseRows> sparse_;
  std::shared_ptr<ScanCache> scan_;
};

}  // namespace cleave
