#include "basics/pages.hpp"

#include <cleave/cells.hpp>
#include <cleave/memory.hpp>

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

namespace cleave {
namespace {

// For its label, its places in the splits and its predictions.
constexpr std::size_t bytes_beside_a_row = 48;

}  // namespace

void check_shape(const Location& where, std::size_t rows, std::size_t columns) {
  if (columns > max_columns) {
    throw InputError(
        where, fmt::format("{} columns are more than the limit of {}", columns, max_columns),
        "select the features first; or if most cells are 0, save them in LIBSVM's format or as .npz");
  }
  if (rows > max_rows) {
    throw InputError(where, fmt::format("{} rows are more than the limit of {}", rows, max_rows),
                     "take a sample of the rows");
  }
}

CellBuffer::CellBuffer(const Location& where, std::size_t rows, std::size_t columns, NumberType type)
    : type_(type), row_bytes_(columns * byte_size(type)) {
  check_shape(where, rows, columns);
  const std::size_t bytes = rows * row_bytes_;
  const std::size_t needed = bytes + rows * bytes_beside_a_row;
  constexpr std::size_t large = std::size_t{4} << 20U;
  if (needed < large || needed <= memory_limit() / 10 * 9) {
    memory_.reset(static_cast<std::byte*>(std::calloc(std::max<std::size_t>(bytes, 1), 1)), std::free);
  }
  if (!memory_) {
    throw InputError(
        where,
        fmt::format("{} rows of {} columns need {:.1f} GB, which does not fit in {:.1f} GB of memory", rows,
                    columns, static_cast<double>(needed) / 1e9, static_cast<double>(memory_limit()) / 1e9),
        "drop columns or rows, or save the table as .npy, which is mapped and may exceed memory");
  }
  detail::prefer_large_pages(memory_.get(), bytes);
}

Matrix CellBuffer::matrix(std::size_t rows) const {
  const Matrix::Part part{.owner = memory_,
                          .data = memory_.get(),
                          .type = type_,
                          .rows = rows,
                          .row_stride = row_bytes_,
                          .column_stride = byte_size(type_)};
  return {row_bytes_ / byte_size(type_), std::vector{part}};
}

void CellBuffer::discard(std::size_t first, std::size_t last) const {
  if (memory_) detail::advise_pages(row<std::byte>(first), (last - first) * row_bytes_, MADV_DONTNEED);
}

}  // namespace cleave
