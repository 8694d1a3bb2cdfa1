#pragma once

// Loops over rows of 16-bit integers, whose products are exact and twice as quick as single precision.

#include <cstddef>
#include <cstdint>
#include <span>

namespace cleave::nearest::grid {

// Two neighbouring features of a row, which one instruction multiplies and adds.
using Pair = std::int32_t;
inline Pair pair_of(std::int32_t first, std::int32_t second) { return second * 65536 + (first & 65535); }

// A panel holds a start for each of its points, then their first pairs, their second, and so on.
inline constexpr std::size_t panel_points = 16;
// A tile holds its queries' first pairs, then their second, and so on.
inline constexpr std::size_t tile_queries = 6;  // with two vectors of points, twelve registers hold sums

// out[query * stride + point] = start(point) + point . query, for the queries of all the tiles.
void multiply(std::span<const Pair> panel, std::span<const Pair> tiles, std::size_t stride,
              std::int32_t* out);

// These two take whole panels of sums.
// Lists the places of the sums that are not above the limit, and gives their number.
std::size_t places_within(std::span<const std::int32_t> sums, std::int32_t limit, std::uint32_t* places);
// A limit that about `count` sums are within, if that is only a few.
std::int32_t limit_for(std::span<const std::int32_t> sums, std::size_t count);

}  // namespace cleave::nearest::grid
