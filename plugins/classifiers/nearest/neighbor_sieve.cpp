#include "neighbor_sieve.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>
#include <cleave/random.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace cleave::nearest {
namespace {

using grid::panel_points;
using grid::tile_queries;

constexpr double ball_radius = 16000;  // twice a coordinate fits in 16 bits, and any squared distance in 32
constexpr std::size_t chunk_points = 4096;
constexpr std::size_t sums_stride = chunk_points + 16;  // a power of two would crowd one set of the cache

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

CLEAVE_VECTORIZED std::int32_t round_pairs(const double* row, const double* centre, std::size_t features,
                                           double scale, std::int32_t factor, grid::Pair* out,
                                           std::size_t stride) {
  const auto rounded = [=](std::size_t j) {
    constexpr std::int32_t lift = 32768;  // a cast rounds only positive numbers down
    return static_cast<std::int32_t>((row[j] - centre[j]) * scale + (lift + 0.5)) - lift;
  };
  std::int32_t length = 0;
  for (std::size_t p = 0; p < features / 2; ++p) {
    const std::int32_t first = rounded(2 * p);
    const std::int32_t second = rounded(2 * p + 1);
    out[p * stride] = grid::pair_of(factor * first, factor * second);
    length += first * first + second * second;
  }
  if (features % 2 == 0) return length;
  const std::int32_t last = rounded(features - 1);
  out[features / 2 * stride] = grid::pair_of(factor * last, 0);
  return length + last * last;
}

}  // namespace

NeighborSieve::NeighborSieve(arma::mat training_rows, Voters all)
    : DenseIndex(std::move(training_rows), std::move(all)), voter_of_point_(rows().n_cols) {
  std::iota(voter_of_point_.begin(), voter_of_point_.end(), 0U);
  Random(0).shuffle(voter_of_point_);

  // A few rows place the ball. If it followed an outlier, the grid would be too coarse for all the others.
  const arma::uvec order = arma::conv_to<arma::uvec>::from(voter_of_point_);
  centre_ = arma::median(rows().cols(order.head(std::min<std::size_t>(order.n_elem, 15))), 1);
  arma::vec lengths(std::min<std::size_t>(order.n_elem, 128));
  for (std::size_t i = 0; i < lengths.n_elem; ++i)
    lengths[i] = squared_distance(rows().colptr(order[i]), centre_.memptr(), features());
  double* const rank = lengths.begin() + (lengths.n_elem - 1) * 31 / 32;
  std::nth_element(lengths.begin(), rank, lengths.end());
  const double usual = *rank;
  if (std::isnormal(usual)) scale_ = ball_radius / (1.5 * std::sqrt(usual));

  panels_.zeros((pairs() + 1) * panel_points, (order.n_elem + panel_points - 1) / panel_points);
  panels_.head_rows(panel_points).fill(INT32_MAX);
  for (std::size_t point = 0; point < order.n_elem; ++point) {
    grid::Pair* const start = panels_.colptr(point / panel_points) + point % panel_points;
    *start = round_to_grid(rows().colptr(order[point]), 1, start + panel_points, panel_points);
  }
}

std::int32_t NeighborSieve::round_to_grid(const double* row, std::int32_t factor, grid::Pair* out,
                                          std::size_t stride) const {
  const double length = std::sqrt(squared_distance(row, centre_.memptr(), features()));
  if (!std::isfinite(length)) return 0;  // it is further from the others than any point of the grid
  const double scale = length * scale_ > ball_radius ? ball_radius / length : scale_;
  return round_pairs(row, centre_.memptr(), features(), scale, factor, out, stride);
}

std::int32_t NeighborSieve::limit_of(const Query& query) const {
  const double reach = std::sqrt(query.found.radius()) * scale_ + std::sqrt(static_cast<double>(features()));
  return static_cast<std::int32_t>(std::min(reach * reach + 1 - query.length, INT32_MAX - 1.0));
}

void NeighborSieve::sift(const Query& query, std::span<const std::int32_t> sums,
                         std::size_t first_point) const {
  std::array<std::uint32_t, chunk_points> places;
  std::int32_t limit = limit_of(query);
  // Measuring the likeliest first narrows the radius at once.
  std::int32_t done = INT32_MIN;
  for (std::int32_t most = first_point == 0 ? grid::limit_for(sums, query.found.places() + 2) : limit;
       done < limit; done = std::exchange(most, limit)) {
    const std::span within(places.data(), grid::places_within(sums, std::min(most, limit), places.data()));
    for (const std::uint32_t place : within) {
      if (sums[place] <= done || sums[place] > limit) continue;
      const std::uint32_t voter = voter_of_point_[first_point + place];
      const double distance = squared_distance(query.row, rows().colptr(voter), features());
      const double radius = query.found.radius();
      if (distance <= radius) query.found.offer(distance, voters(), voter);
      if (query.found.radius() < radius) limit = limit_of(query);
    }
  }
}

void NeighborSieve::search(const double* queries, std::span<Neighbors> found) const {
  arma::Mat<grid::Pair> tiles(pairs() * tile_queries, (found.size() + tile_queries - 1) / tile_queries);
  std::vector<Query> rounded;
  for (std::size_t q = 0; q < found.size(); ++q) {
    const double* const row = queries + q * features();
    grid::Pair* const first = tiles.colptr(q / tile_queries) + q % tile_queries;
    rounded.push_back({row, round_to_grid(row, -2, first, tile_queries), found[q]});
  }

  arma::Mat<std::int32_t> sums(sums_stride, tiles.n_cols * tile_queries, arma::fill::none);
  constexpr std::size_t chunk_panels = chunk_points / panel_points;
  for (std::size_t first = 0; first < panels_.n_cols; first += chunk_panels) {
    const std::size_t count = std::min<std::size_t>(chunk_panels, panels_.n_cols - first);
    for (std::size_t p = 0; p < count; ++p) {
      grid::multiply({panels_.colptr(first + p), panels_.n_rows}, {tiles.memptr(), tiles.n_elem}, sums_stride,
                     sums.memptr() + p * panel_points);
    }
    for (std::size_t q = 0; q < found.size(); ++q)
      sift(rounded[q], {sums.colptr(q), count * panel_points}, first * panel_points);
  }
}

}  // namespace cleave::nearest
