#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

// Building blocks for CLEAVE_VECTORIZED functions, on rows whose length is a multiple of 8.
namespace cleave::lanes {

using Narrow = double __attribute__((vector_size(32)));
using Wide = double __attribute__((vector_size(64)));
// The same bytes as floats. Lengths and widths still count doubles, each of which holds a pair.
using NarrowFloats = float __attribute__((vector_size(32)));

template <class Lanes>
inline constexpr std::size_t width = sizeof(Lanes) / sizeof(double);

// A length, rounded up to whole vectors.
template <class Lanes>
[[gnu::always_inline]] inline std::size_t covering(std::size_t length) {
  return (length + width<Lanes> - 1) / width<Lanes> * width<Lanes>;
}

// Whether to use Wide, which compiles to slow code for processors whose registers cannot hold it.
[[gnu::always_inline]] inline bool are_wide() {
#if defined(__x86_64__) && !defined(__clang__)
  return __builtin_cpu_supports("x86-64-v4") != 0;
#else
  return false;
#endif
}

template <class Lanes>
[[gnu::always_inline]] inline void load(Lanes& to, const double* from) {
  std::memcpy(&to, from, sizeof(Lanes));
}

template <class Lanes>
[[gnu::always_inline]] inline void store(double* to, const Lanes& from) {
  std::memcpy(to, &from, sizeof(Lanes));
}

[[gnu::always_inline]] inline void fold(Narrow& to, const Narrow& from) { to = from; }

[[gnu::always_inline]] inline void fold(Narrow& to, const Wide& from) {
  to = __builtin_shufflevector(from, from, 0, 1, 2, 3) + __builtin_shufflevector(from, from, 4, 5, 6, 7);
}

[[gnu::always_inline]] inline void fold(Narrow& to, const NarrowFloats& from) {
  to = __builtin_convertvector(
      __builtin_shufflevector(from, from, 0, 1, 2, 3) + __builtin_shufflevector(from, from, 4, 5, 6, 7),
      Narrow);
}

// out[i] = the sum of the lanes of vectors[i], in the same order however many there are.
template <class Lanes, std::size_t Count>
[[gnu::always_inline]] inline void sum_lanes(const Lanes (&vectors)[Count], double* out) {
  Narrow v[Count];
#pragma GCC unroll 32
  for (std::size_t i = 0; i < Count; ++i) fold(v[i], vectors[i]);
  if constexpr (Count % 4 == 0) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; i += 4) {
      const Narrow even = __builtin_shufflevector(v[i], v[i + 2], 0, 1, 4, 5) +
                          __builtin_shufflevector(v[i], v[i + 2], 2, 3, 6, 7);
      const Narrow odd = __builtin_shufflevector(v[i + 1], v[i + 3], 0, 1, 4, 5) +
                         __builtin_shufflevector(v[i + 1], v[i + 3], 2, 3, 6, 7);
      const Narrow sums =
          __builtin_shufflevector(even, odd, 0, 4, 2, 6) + __builtin_shufflevector(even, odd, 1, 5, 3, 7);
      store(out + i, sums);
    }
  } else {
#pragma GCC unroll 32
    for (std::size_t i = 0; i < Count; ++i) out[i] = (v[i][0] + v[i][2]) + (v[i][1] + v[i][3]);
  }
}

// out[a * B + b] = left[a] . right[b]. Every product is summed in the same order, whatever A and B are.
template <class Lanes, std::size_t A, std::size_t B>
[[gnu::always_inline]] inline void dot_tile(const double* const* left, const double* const* right,
                                            std::size_t length, double* out) {
  Lanes sums[A * B] = {};
  for (std::size_t j = 0; j < length; j += width<Lanes>) {
    Lanes x[B];
#pragma GCC unroll 8
    for (std::size_t b = 0; b < B; ++b) load(x[b], right[b] + j);
#pragma GCC unroll 8
    for (std::size_t a = 0; a < A; ++a) {
      Lanes w;
      load(w, left[a] + j);
#pragma GCC unroll 8
      for (std::size_t b = 0; b < B; ++b) sums[a * B + b] += w * x[b];
    }
  }
  sum_lanes(sums, out);
}

// targets[a] += the sum over b of amounts[a * B + b] rows[b]
template <class Lanes, std::size_t A, std::size_t B>
[[gnu::always_inline]] inline void add_tile(double* const* targets, const double* const* rows,
                                            const double* amounts, std::size_t length) {
  // Local copies stay in registers: the compiler cannot know that the stores leave the originals alone.
  using Number = std::remove_reference_t<decltype(std::declval<Lanes&>()[0])>;
  Number factors[A * B];
  const double* from[B];
  double* to[A];
#pragma GCC unroll 16
  for (std::size_t i = 0; i < A * B; ++i) factors[i] = static_cast<Number>(amounts[i]);
  std::memcpy(from, rows, sizeof(from));
  std::memcpy(to, targets, sizeof(to));
  for (std::size_t j = 0; j < length; j += width<Lanes>) {
    Lanes x[B];
#pragma GCC unroll 8
    for (std::size_t b = 0; b < B; ++b) load(x[b], from[b] + j);
#pragma GCC unroll 8
    for (std::size_t a = 0; a < A; ++a) {
      Lanes total;
      load(total, to[a] + j);
#pragma GCC unroll 8
      for (std::size_t b = 0; b < B; ++b) total += factors[a * B + b] * x[b];
      store(to[a] + j, total);
    }
  }
}

}  // namespace cleave::lanes
