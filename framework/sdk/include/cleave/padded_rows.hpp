#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace cleave {

class Sample;

// Rows of numbers for the kernels of lanes.hpp: each starts on a cache line and ends in zeros.
class PaddedRows {
 public:
  PaddedRows(std::size_t count, std::size_t length);  // all zero
  explicit PaddedRows(const Sample& sample);

  static std::size_t bytes(std::size_t count, std::size_t length);

  std::size_t size() const { return count_; }
  std::size_t length() const { return length_; }
  std::size_t stride() const { return stride_; }  // the length with its padding
  double* operator[](std::size_t row) { return numbers_.get() + row * stride_; }
  const double* operator[](std::size_t row) const { return numbers_.get() + row * stride_; }

  // Replaces the first rows by the sample's at the given positions.
  void gather(const Sample& sample, std::span<const std::uint32_t> positions);

 private:
  struct Release {
    void operator()(double* numbers) const;
  };

  std::size_t count_;
  std::size_t length_;
  std::size_t stride_;
  std::unique_ptr<double, Release> numbers_;
};

}  // namespace cleave
