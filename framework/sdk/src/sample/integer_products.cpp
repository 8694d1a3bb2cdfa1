// Pixels and counts are multiplied as 16-bit integers: exactly, and three times as fast as BLAS multiplies
// doubles. BLAS has no such product.

#include "sample/products.hpp"

#include <cleave/parallel.hpp>
#include <cleave/routes.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace cleave::detail {
namespace {

// So many products of integers up to 255 add up to less than 2^31.
constexpr std::size_t most_integer_rows = 2048;
constexpr std::size_t rows_at_once = 32;  // fill whole registers
// Between two features' values. A power of two would have them all compete for one place in the cache.
constexpr std::size_t feature_stride = most_integer_rows + rows_at_once;
// The sums of a tile of products all stay in registers.
constexpr std::size_t tile_height = 3;
constexpr std::size_t tile_width = 4;
// So many features stay in the second cache while all the others pass by.
constexpr std::size_t band_height = 16 * tile_height;

CLEAVE_VECTORIZED void centre_as_integers(const double* __restrict row, const double* __restrict centre,
                                          std::size_t size, std::int16_t* __restrict out) {
  for (std::size_t j = 0; j < size; ++j)
    out[j] = static_cast<std::int16_t>(static_cast<std::int32_t>(row[j] - centre[j]));
}

using Eight = std::int16_t __attribute__((vector_size(16)));

// Three perfect shuffles of its lines turn a square of eight.
[[gnu::always_inline]] inline void transpose_square(const std::int16_t* from, std::size_t from_stride,
                                                    std::int16_t* to) {
  Eight lines[8];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) std::memcpy(&lines[i], from + i * from_stride, sizeof(Eight));
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    Eight mixed[8];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      mixed[2 * i] = __builtin_shufflevector(lines[i], lines[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * i + 1] = __builtin_shufflevector(lines[i], lines[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) lines[i] = mixed[i];
  }
#pragma GCC unroll 8
  for (std::size_t j = 0; j < 8; ++j) std::memcpy(to + j * feature_stride, &lines[j], sizeof(Eight));
}

// `size` is a multiple of 8.
CLEAVE_VECTORIZED void write_by_feature(const std::int16_t* rows, std::size_t size, std::int16_t* features) {
  for (std::size_t j = 0; j < size; j += 8) {
    for (std::size_t i = 0; i < rows_at_once; i += 8)
      transpose_square(rows + i * size + j, size, features + j * feature_stride + i);
  }
}

// Of the features from i with those from j. `features` has room for a tile past its last one.
[[gnu::always_inline]] inline void add_tile_products(const std::int16_t* __restrict features,
                                                     std::size_t side, std::size_t blocks, std::size_t i,
                                                     std::size_t j, double weight, double* __restrict lower) {
  const std::int16_t* left = features + i * feature_stride;
  const std::int16_t* right = features + j * feature_stride;
  std::array<std::int32_t, tile_height * tile_width> sums{};
  for (std::size_t row = 0; row < blocks * rows_at_once; ++row) {
#pragma GCC unroll 12
    for (std::size_t at = 0; at < tile_height * tile_width; ++at)
      sums[at] +=
          left[at % tile_height * feature_stride + row] * right[at / tile_height * feature_stride + row];
  }
#pragma GCC unroll 12
  for (std::size_t at = 0; at < tile_height * tile_width; ++at) {
    const std::size_t a = i + at % tile_height;
    const std::size_t b = j + at / tile_height;
    if (a < side && b <= a) lower[b * side + a] += weight * sums[at];
  }
}

CLEAVE_VECTORIZED void add_feature_products(const std::int16_t* __restrict features, std::size_t side,
                                            std::size_t blocks, double weight, double* __restrict lower) {
  for (std::size_t first = 0; first < side; first += band_height) {
    const std::size_t end = std::min(first + band_height, side);
    for (std::size_t j = 0; j < end; j += tile_width) {
      for (std::size_t i = std::max(first, j / tile_height * tile_height); i < end; i += tile_height)
        add_tile_products(features, side, blocks, i, j, weight, lower);
    }
  }
}

}  // namespace

void add_integer_products(arma::mat& lower, const Source& source, std::span<const RowId> rows,
                          const Labelling& labelling, const arma::mat& centres) {
  const std::size_t size = source.features();
  arma::Mat<std::int16_t> centred((size + 7) / 8 * 8, rows_at_once);
  // The rows of a small class leave most of this unused.
  arma::Mat<std::int16_t> features(feature_stride, centred.n_rows + tile_width, arma::fill::none);
  features.tail_cols(tile_width).zeros();
  while (!rows.empty()) {
    // Products are exact only before they are weighted.
    const double weight = labelling.weight(rows.front());
    const std::span<const RowId> most = rows.first(std::min(most_integer_rows, rows.size()));
    const std::span<const RowId> run(
        most.begin(), std::ranges::find_if(most, [&](RowId row) { return labelling.weight(row) != weight; }));
    rows = rows.subspan(run.size());
    visit_blocks(source, run, rows_at_once, [&](const arma::mat& block, std::size_t first) {
      if (block.n_cols < rows_at_once) centred.zeros();
      for (std::size_t i = 0; i < block.n_cols; ++i)
        centre_as_integers(block.colptr(i), centres.colptr(labelling(run[first + i])), size,
                           centred.colptr(i));
      write_by_feature(centred.memptr(), centred.n_rows, features.memptr() + first);
    });
    add_feature_products(features.memptr(), size, (run.size() + rows_at_once - 1) / rows_at_once, weight,
                         lower.memptr());
  }
}

std::vector<RowId> integer_runs(const Source& source, std::span<const RowId> rows,
                                const Labelling& labelling) {
  const RoutePolicy& policy = route_policy();
  if (!source.has_small_integers() || source.features() < policy.integer_features ||
      rows.size() < policy.integer_rows)
    return {};
  std::vector<RowId> sorted(rows.begin(), rows.end());
  if (!labelling.is_weighted()) return sorted;
  std::ranges::stable_sort(sorted, {}, [&](RowId row) { return labelling.weight(row); });
  std::size_t runs = 1;
  for (std::size_t i = 1; i < sorted.size(); ++i)
    runs += static_cast<std::size_t>(labelling.weight(sorted[i]) != labelling.weight(sorted[i - 1]));
  if (sorted.size() < runs * policy.integer_rows) sorted.clear();
  return sorted;
}

}  // namespace cleave::detail
