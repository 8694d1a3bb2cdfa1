#include "grid_products.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace cleave::nearest::grid {
namespace {

using Pairs = Pair __attribute__((vector_size(32)));
constexpr std::size_t width = sizeof(Pairs) / sizeof(Pair);

// The two operations that compilers do not find in plain vector code, for any processor and for AVX2.
struct Plain {
  static void add_products(Pairs& sums, const Pairs& a, Pair b) {
    sums += ((a << 16) >> 16) * ((b << 16) >> 16) + (a >> 16) * (b >> 16);
  }
  static unsigned signs(const Pairs& lanes) {
    unsigned bits = 0;
    for (unsigned i = 0; i < width; ++i) bits |= static_cast<unsigned>(lanes[i] < 0) << i;
    return bits;
  }
};

#ifdef __x86_64__
struct Avx2 {
  [[gnu::target("avx2")]] static void add_products(Pairs& sums, const Pairs& a, Pair b) {
    sums += reinterpret_cast<Pairs>(_mm256_madd_epi16(reinterpret_cast<__m256i>(a), _mm256_set1_epi32(b)));
    asm("" : "+x"(sums));  // or GCC takes all the products first, and runs out of registers
  }
  [[gnu::target("avx2")]] static unsigned signs(const Pairs& lanes) {
    return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<__m256>(lanes)));
  }
};

template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(const Loop& loop) {
  return loop(Avx2());
}
#endif

template <class Loop>
auto with_best_instructions(const Loop& loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") != 0) return with_avx2(loop);
#endif
  return loop(Plain());
}

void load_panel_line(Pairs (&to)[2], const Pair* from) {
  std::memcpy(&to[0], from, sizeof(Pairs));
  std::memcpy(&to[1], from + width, sizeof(Pairs));
}

template <class Instructions>
void multiply_tile(std::span<const Pair> panel, const Pair* tile, std::size_t stride, std::int32_t* out) {
  Pairs points[2];
  load_panel_line(points, panel.data());
  Pairs sums[2 * tile_queries];
#pragma GCC unroll 12
  for (std::size_t i = 0; i < 2 * tile_queries; ++i) sums[i] = points[i % 2];
  for (std::size_t line = panel_points; line < panel.size(); line += panel_points, tile += tile_queries) {
    load_panel_line(points, &panel[line]);
#pragma GCC unroll 12
    for (std::size_t i = 0; i < 2 * tile_queries; ++i)
      Instructions::add_products(sums[i], points[i % 2], tile[i / 2]);
  }
#pragma GCC unroll 12
  for (std::size_t i = 0; i < 2 * tile_queries; ++i) {
    const Pairs total = sums[i];
    std::memcpy(out + i / 2 * stride + i % 2 * width, &total, sizeof(Pairs));
  }
}

constexpr std::size_t minima = 4 * panel_points;

// The least of each of some interleaved runs.
CLEAVE_VECTORIZED void least_sums(std::span<const std::int32_t> sums, std::int32_t* __restrict least) {
  std::fill_n(least, minima, INT32_MAX);
  for (std::size_t first = 0; first + minima <= sums.size(); first += minima) {
#pragma GCC unroll 1
    for (std::size_t i = 0; i < minima; ++i)
      least[i] = sums[first + i] < least[i] ? sums[first + i] : least[i];
  }
}

// The largest number that fewer than `count` are below. Counting has no branch to mispredict.
CLEAVE_VECTORIZED std::int32_t of_rank(const std::int32_t* numbers, std::int32_t count) {
  std::int32_t below[minima] = {};
  for (std::size_t other = 0; other < minima; ++other) {
    for (std::size_t i = 0; i < minima; ++i)
      below[i] += static_cast<std::int32_t>(numbers[other] < numbers[i]);
  }
  std::int32_t largest = INT32_MIN;
  for (std::size_t i = 0; i < minima; ++i) {
    const std::int32_t offered = below[i] < count ? numbers[i] : INT32_MIN;
    largest = offered > largest ? offered : largest;
  }
  return largest;
}

}  // namespace

void multiply(std::span<const Pair> panel, std::span<const Pair> tiles, std::size_t stride,
              std::int32_t* out) {
  with_best_instructions([=]<class Instructions>(Instructions) {
    const std::size_t tile_size = (panel.size() / panel_points - 1) * tile_queries;
    const std::size_t count = tiles.size() / tile_size;
    for (std::size_t t = 0; t < count; ++t) {
      // Each tile fetches its share of the next panel.
      for (std::size_t at = t * panel_points; at < panel.size(); at += count * panel_points)
        __builtin_prefetch(panel.data() + panel.size() + at, 0, 2);
      multiply_tile<Instructions>(panel, &tiles[t * tile_size], stride, out + t * tile_queries * stride);
    }
  });
}

std::size_t places_within(std::span<const std::int32_t> sums, std::int32_t limit, std::uint32_t* places) {
  return with_best_instructions([=]<class Instructions>(Instructions) {
    std::size_t count = 0;
    for (std::uint32_t first = 0; first < sums.size(); first += panel_points) {
      Pairs line[2];
      load_panel_line(line, &sums[first]);
      const unsigned above = Instructions::signs(line[0] > limit) | Instructions::signs(line[1] > limit)
                                                                        << width;
      for (unsigned within = above ^ 0xffffU; within != 0; within &= within - 1)
        places[count++] = first + static_cast<std::uint32_t>(std::countr_zero(within));
    }
    return count;
  });
}

std::int32_t limit_for(std::span<const std::int32_t> sums, std::size_t count) {
  std::array<std::int32_t, minima> least{};
  least_sums(sums, least.data());
  return of_rank(least.data(), static_cast<std::int32_t>(std::min(count, minima)));
}

}  // namespace cleave::nearest::grid
