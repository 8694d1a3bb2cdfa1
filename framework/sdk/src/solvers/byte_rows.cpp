#include "solvers/byte_rows.hpp"

#include "basics/pages.hpp"
#include "sample/view.hpp"

#include <cleave/parallel.hpp>

#include <array>
#include <bit>
#include <cstring>

namespace cleave::solvers {
namespace {

constexpr std::size_t fewest_byte_cells = std::size_t{1} << 21U;  // fewer stay in cache as they are
constexpr std::size_t words_at_once = 8;

// The steps from `first` to the row, modulo 256. `lowest` keeps the least of each feature's.
CLEAVE_VECTORIZED void count_steps(const double* __restrict row, const double* __restrict first,
                                   const double* __restrict steps_per_unit, std::size_t size,
                                   std::int32_t* __restrict lowest, std::uint8_t* __restrict out) {
  constexpr double rounder = 0x1.8p52;  // adding it leaves the nearest whole number in the lowest bits
  for (std::size_t j = 0; j < size; ++j) {
    const auto steps = static_cast<std::int32_t>(
        std::bit_cast<std::uint64_t>((row[j] - first[j]) * steps_per_unit[j] + rounder));
    lowest[j] = steps < lowest[j] ? steps : lowest[j];
    out[j] = static_cast<std::uint8_t>(steps);
  }
}

// Counts the steps from the lowest instead, and puts them in their places in the words.
CLEAVE_VECTORIZED void pack_steps(const std::uint8_t* __restrict steps, const std::int32_t* __restrict lowest,
                                  std::size_t count, std::uint32_t* __restrict words) {
  for (std::size_t j = 0; j < count; ++j) {
    std::uint32_t word = 0;
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const std::size_t at = quarter * count + j;
      word |= static_cast<std::uint32_t>((steps[at] - lowest[at]) & 255) << (8 * quarter);
    }
    words[j] = word;
  }
}

template <class Number>
[[gnu::always_inline]] inline void unpack(const std::uint32_t* __restrict words,
                                          const Number* __restrict origins, const Number* __restrict units,
                                          std::size_t count, void* __restrict out) {
  count = count / words_at_once * words_at_once;  // no change, but it spares the loop a tail
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (std::size_t j = 0; j < count; ++j) {
#pragma GCC unroll 4
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const std::size_t at = quarter * count + j;
      const auto steps = static_cast<std::int32_t>(words[j] >> (8 * quarter) & 255U);
      const Number z = origins[at] + units[at] * static_cast<Number>(steps);
      std::memcpy(static_cast<std::byte*>(out) + at * sizeof(Number), &z, sizeof(Number));
    }
  }
}

CLEAVE_VECTORIZED void unpack_doubles(const std::uint32_t* words, const double* origins, const double* units,
                                      std::size_t count, void* out) {
  unpack(words, origins, units, count, out);
}

CLEAVE_VECTORIZED void unpack_floats(const std::uint32_t* words, const float* origins, const float* units,
                                     std::size_t count, void* out) {
  unpack(words, origins, units, count, out);
}

}  // namespace

std::unique_ptr<ByteRows> ByteRows::of(const Sample& sample, const Affine& scaling) {
  if (sample.size() * sample.features() < fewest_byte_cells) return nullptr;
  const arma::vec units = detail::Inside::view(sample)->source()->integer_units();
  return units.is_empty() ? nullptr : std::make_unique<ByteRows>(sample, units, scaling);
}

ByteRows::ByteRows(const Sample& sample, const arma::vec& units, const Affine& scaling)
    : DenseRows(sample.size(), sample.features() + 1),
      words_((width() + 4 * words_at_once - 1) / (4 * words_at_once) * words_at_once, size(),
             arma::fill::none) {
  detail::prefer_large_pages(words_.memptr(), words_.n_elem * sizeof(std::uint32_t));
  const std::size_t padded = 4 * words_.n_rows;
  const std::size_t features = sample.features();
  arma::vec first(features);
  sample.gather(std::array<std::uint32_t, 1>{0}, first.memptr());
  arma::vec steps_per_unit = 1 / units;
  steps_per_unit(arma::find_nonfinite(steps_per_unit)).zeros();
  arma::Col<std::int32_t> lowest(padded);
  sample.for_each_block([&](const arma::mat& block, std::size_t start) {
    for (std::size_t i = 0; i < block.n_cols; ++i)
      count_steps(block.colptr(i), first.memptr(), steps_per_unit.memptr(), features, lowest.memptr(),
                  reinterpret_cast<std::uint8_t*>(words_.colptr(start + i)));
  });
  std::vector<std::uint8_t> steps(padded);
  for (std::size_t i = 0; i < size(); ++i) {
    std::memcpy(steps.data(), words_.colptr(i), features);
    pack_steps(steps.data(), lowest.memptr(), words_.n_rows, words_.colptr(i));
  }

  units_ = arma::resize(units % scaling.weights(), padded, 1);
  origins_ = arma::resize(scaling.apply(first), padded, 1) + units_ % arma::conv_to<arma::vec>::from(lowest);
  origins_[features] = 1;
  float_units_ = arma::conv_to<arma::fvec>::from(units_);
  float_origins_ = arma::conv_to<arma::fvec>::from(origins_);
}

PaddedRows ByteRows::room_for(std::size_t rows, Precision precision) const {
  return {rows, precision == Precision::full ? units_.n_elem : units_.n_elem / 2};
}

void ByteRows::fetch(Positions rows, Precision precision, PaddedRows& room, const double** starts) const {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t* words = words_.colptr(rows[i]);
    // Most passes take every row.
    const std::uint32_t* ahead = words_.colptr(std::min<std::size_t>(rows[i] + 2, size() - 1));
    for (std::size_t j = 0; j < words_.n_rows; j += 16) __builtin_prefetch(ahead + j);
    precision == Precision::full
        ? unpack_doubles(words, origins_.memptr(), units_.memptr(), words_.n_rows, room[i])
        : unpack_floats(words, float_origins_.memptr(), float_units_.memptr(), words_.n_rows, room[i]);
    starts[i] = room[i];
  }
}

}  // namespace cleave::solvers
