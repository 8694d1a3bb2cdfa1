#include "neighbor_sieve.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>
#include <cleave/random.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

namespace cleave::nearest {
namespace {

using lanes::NarrowFloats;
using WideFloats = float __attribute__((vector_size(64)));

constexpr std::size_t panel_points = 32;
constexpr std::size_t tile_queries = 6;  // with two vectors of points, twelve registers hold sums
constexpr std::size_t chunk_points = 2048;
constexpr std::size_t bounds_stride = chunk_points + 16;  // a power of two would crowd one set of the cache

// out(point, query) = length(point) + point . query
template <class Floats>
[[gnu::always_inline]] inline void bound_tile(const float* panel, std::size_t features, const float* queries,
                                              const float* ahead, float* out) {
  constexpr std::size_t width = sizeof(Floats) / sizeof(float);
  for (std::size_t first = 0; first < panel_points; first += 2 * width) {
    Floats sums[2 * tile_queries];
    Floats low;
    Floats high;
    std::memcpy(&low, panel + first, sizeof(Floats));
    std::memcpy(&high, panel + first + width, sizeof(Floats));
#pragma GCC unroll 12
    for (std::size_t i = 0; i < 2 * tile_queries; ++i) sums[i] = i % 2 == 0 ? low : high;
    for (std::size_t j = 0; j < features; ++j, ahead += width / 4) {
      __builtin_prefetch(ahead, 0, 2);
      __builtin_prefetch(panel + (j + 8) * panel_points + first);
      std::memcpy(&low, panel + (j + 1) * panel_points + first, sizeof(Floats));
      std::memcpy(&high, panel + (j + 1) * panel_points + first + width, sizeof(Floats));
#pragma GCC unroll 6
      for (std::size_t q = 0; q < tile_queries; ++q) {
        sums[2 * q] += low * queries[j * tile_queries + q];
        sums[2 * q + 1] += high * queries[j * tile_queries + q];
      }
    }
#pragma GCC unroll 12
    for (std::size_t i = 0; i < 2 * tile_queries; ++i) {
      const Floats total = sums[i];
      std::memcpy(out + i / 2 * bounds_stride + first + i % 2 * width, &total, sizeof(Floats));
    }
  }
}

CLEAVE_VECTORIZED void bound_panel(const float* panel, std::size_t features, const arma::fmat& tiles,
                                   float* out) {
  for (std::size_t t = 0; t < tiles.n_cols; ++t, out += tile_queries * bounds_stride) {
    const float* queries = tiles.memptr() + t * tiles.n_rows;
    // Each of eight tiles fetches its share of the next panel.
    const float* ahead = panel + (features + 1) * (panel_points + t % 8 * panel_points / 8);
    if (lanes::are_wide()) {
      bound_tile<WideFloats>(panel, features, queries, ahead, out);
    } else {
      bound_tile<NarrowFloats>(panel, features, queries, ahead, out);
    }
  }
}

// Lists the places of the bounds that are not above the limit, which takes in those that are not numbers.
CLEAVE_VECTORIZED std::size_t places_within(std::span<const float> bounds, float limit,
                                            std::uint32_t* places) {
  using Words = std::uint64_t __attribute__((vector_size(32)));
  std::size_t count = 0;
  for (std::uint32_t first = 0; first < bounds.size(); first += 16) {
    NarrowFloats low;
    NarrowFloats high;
    std::memcpy(&low, &bounds[first], sizeof(low));
    std::memcpy(&high, &bounds[first + 8], sizeof(high));
    const auto above = reinterpret_cast<Words>((low > limit) & (high > limit));
    if (~(above[0] & above[1] & above[2] & above[3]) == 0) continue;
#pragma GCC unroll 16
    for (std::uint32_t i = 0; i < 16; ++i) {
      places[count] = first + i;
      count += static_cast<std::size_t>(!(bounds[first + i] > limit));
    }
  }
  return count;
}

// The least bound in each position of a panel.
CLEAVE_VECTORIZED void least_bounds(std::span<const float> bounds, float* __restrict least) {
  std::fill_n(least, panel_points, HUGE_VALF);
  for (std::size_t first = 0; first < bounds.size(); first += panel_points) {
#pragma GCC unroll 1
    for (std::size_t i = 0; i < panel_points; ++i)
      least[i] = bounds[first + i] < least[i] ? bounds[first + i] : least[i];
  }
}

CLEAVE_VECTORIZED double squared_distance(const double* a, const double* b, std::size_t features) {
  lanes::Narrow sums{};
  std::size_t j = 0;
  for (; j + 4 <= features; j += 4) {
    lanes::Narrow x;
    lanes::Narrow y;
    lanes::load(x, a + j);
    lanes::load(y, b + j);
    sums += (x - y) * (x - y);
  }
  double total = (sums[0] + sums[2]) + (sums[1] + sums[3]);
  for (; j < features; ++j) total += (a[j] - b[j]) * (a[j] - b[j]);
  return total;
}

}  // namespace

NeighborSieve::NeighborSieve(Voters all)
    : NeighborIndex(std::move(all)), voter_of_point_(voters().rows.n_cols) {
  const arma::mat& rows = voters().rows;
  std::iota(voter_of_point_.begin(), voter_of_point_.end(), 0U);
  Random(0).shuffle(voter_of_point_);

  // Rounding grows with the lengths, so the centre must not follow an outlier.
  const arma::uvec order = arma::conv_to<arma::uvec>::from(voter_of_point_);
  centre_ = arma::median(rows.cols(order.head(std::min<std::size_t>(order.n_elem, 15))), 1);
  double farthest = 0;
  for (std::size_t i = 0; i < rows.n_cols; ++i)
    farthest = std::max(farthest, squared_distance(rows.colptr(i), centre_.memptr(), rows.n_rows));
  if (std::isnormal(farthest))
    scale_ = 1e12 / std::sqrt(farthest);  // squares stay well within a float's range

  panels_.zeros((rows.n_rows + 1) * panel_points, (rows.n_cols + panel_points - 1) / panel_points);
  panels_.head_rows(panel_points).fill(HUGE_VALF);
  for (std::size_t point = 0; point < rows.n_cols; ++point) {
    float* const first = panels_.colptr(point / panel_points) + point % panel_points;
    const double length = shrink(rows.colptr(voter_of_point_[point]), 1, first + panel_points, panel_points);
    *first = length < 1e30 ? static_cast<float>(length) : NAN;
  }
}

double NeighborSieve::shrink(const double* row, float factor, float* out, std::size_t stride) const {
  const std::size_t features = centre_.n_elem;
  const double* const centre = centre_.memptr();
  for (std::size_t j = 0; j < features; ++j)
    out[j * stride] = factor * static_cast<float>((row[j] - centre[j]) * scale_);
  const double rounding = static_cast<double>(2 * features + 16) * 0x1p-24;
  return (1 - rounding) * squared_distance(row, centre, features) * scale_ * scale_;
}

void NeighborSieve::sift(const double* query, double length, std::span<const float> bounds,
                         std::size_t first_point, Neighbors& found) const {
  const auto limit = [&] {
    const double exact = found.radius() * scale_ * scale_ - length;
    return std::abs(exact) < 1e30 ? static_cast<float>(exact + 1e-6 * std::abs(exact) + 1e-30) : HUGE_VALF;
  };
  std::array<std::uint32_t, chunk_points + 1> places;
  const auto measure = [&](std::uint32_t place) {
    if (first_point + place >= voter_of_point_.size()) return;
    const std::uint32_t voter = voter_of_point_[first_point + place];
    const double distance = squared_distance(query, voters().rows.colptr(voter), centre_.n_elem);
    if (distance <= found.radius()) found.offer(distance, voters(), voter);
  };

  // Measuring the likeliest first narrows the radius at once.
  float done = NAN;
  if (first_point == 0) {
    std::array<float, panel_points> least{};
    least_bounds(bounds, least.data());
    const std::size_t rank = std::min(found.places(), panel_points * 3 / 4) - 1;
    std::nth_element(least.data(), least.data() + rank, least.data() + least.size());
    done = least[rank];
    const std::size_t count = places_within(bounds, done, places.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (bounds[places[i]] <= done) measure(places[i]);
    }
  }
  const std::size_t count = places_within(bounds, limit(), places.data());
  for (std::size_t i = 0; i < count; ++i) {
    if (!(bounds[places[i]] <= done) && !(bounds[places[i]] > limit())) measure(places[i]);
  }
}

void NeighborSieve::search(const double* queries, std::span<Neighbors> found) const {
  const std::size_t features = centre_.n_elem;
  arma::fmat tiles(features * tile_queries, (found.size() + tile_queries - 1) / tile_queries);
  std::vector<double> lengths(found.size());
  for (std::size_t q = 0; q < found.size(); ++q)
    lengths[q] =
        shrink(queries + q * features, -2, tiles.colptr(q / tile_queries) + q % tile_queries, tile_queries);

  arma::fmat bounds(bounds_stride, tiles.n_cols * tile_queries, arma::fill::none);
  constexpr std::size_t chunk_panels = chunk_points / panel_points;
  for (std::size_t first = 0; first < panels_.n_cols; first += chunk_panels) {
    const std::size_t count = std::min<std::size_t>(chunk_panels, panels_.n_cols - first);
    for (std::size_t p = 0; p < count; ++p)
      bound_panel(panels_.colptr(first + p), features, tiles, bounds.memptr() + p * panel_points);
    for (std::size_t q = 0; q < found.size(); ++q)
      sift(queries + q * features, lengths[q], {bounds.colptr(q), count * panel_points}, first * panel_points,
           found[q]);
  }
}

}  // namespace cleave::nearest
