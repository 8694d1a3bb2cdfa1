#include "basics/pages.hpp"

#include <cleave/padded_rows.hpp>
#include <cleave/sample.hpp>

#include <algorithm>
#include <cstring>
#include <new>

namespace cleave {
namespace {

constexpr std::size_t row_alignment = 64;

std::size_t padded_length(std::size_t length) { return (length + 7) / 8 * 8; }

// Aligned by hand: malloc cannot fit an aligned block into the gap that an equal one left, so the heap
// would grow with every fold. The byte before the numbers says how far back the block starts.
double* allocate_rows(std::size_t bytes) {
  auto* block = static_cast<unsigned char*>(::operator new(bytes + row_alignment));
  const std::size_t skipped = row_alignment - reinterpret_cast<std::uintptr_t>(block) % row_alignment;
  block[skipped - 1] = static_cast<unsigned char>(skipped);
  return reinterpret_cast<double*>(block + skipped);
}

}  // namespace

PaddedRows::PaddedRows(std::size_t count, std::size_t length)
    : count_(count),
      length_(length),
      stride_(padded_length(length)),
      numbers_(allocate_rows(bytes(count, length))) {
  detail::prefer_large_pages(numbers_.get(), bytes(count, length));
  std::fill_n(numbers_.get(), count_ * stride_, 0.0);
}

PaddedRows::PaddedRows(const Sample& sample) : PaddedRows(sample.size(), sample.features()) {
  sample.for_each_block([this](const arma::mat& rows, std::size_t first) {
    for (std::size_t i = 0; i < rows.n_cols; ++i) std::copy_n(rows.colptr(i), length_, (*this)[first + i]);
  });
}

std::size_t PaddedRows::bytes(std::size_t count, std::size_t length) {
  return count * padded_length(length) * sizeof(double);
}

void PaddedRows::gather(const Sample& sample, std::span<const std::uint32_t> positions) {
  sample.gather(positions, numbers_.get());
  if (stride_ == length_) return;
  for (std::size_t i = positions.size(); i-- > 0;) {
    std::memmove((*this)[i], numbers_.get() + i * length_, length_ * sizeof(double));
    std::fill((*this)[i] + length_, (*this)[i] + stride_, 0.0);
  }
}

void PaddedRows::Release::operator()(double* numbers) const {
  auto* start = reinterpret_cast<unsigned char*>(numbers);
  ::operator delete(start - start[-1]);
}

}  // namespace cleave
