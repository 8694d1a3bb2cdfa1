#include "numerics/loops.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace cleave::detail {
namespace {

constexpr std::size_t lanes = 4;
using Lanes = double __attribute__((vector_size(lanes * sizeof(double))));

// One lane per output, and `Height` rows at a time to hide the latency of each sum.
template <std::size_t Width, std::size_t Height>
[[gnu::always_inline]] inline void project_panel(const double* panel, const double* offset, std::size_t used,
                                                 const double* rows, std::size_t size, std::size_t count,
                                                 double* out, std::size_t outputs) {
  for (std::size_t first = 0; first < count; first += Height) {
    std::array<const double*, Height> row{};
    for (std::size_t r = 0; r < Height; ++r) row[r] = rows + std::min(first + r, count - 1) * size;
    Lanes sums[Height][Width] = {};
    for (std::size_t j = 0; j < size; ++j) {
#pragma GCC unroll 2
      for (std::size_t v = 0; v < Width; ++v) {
        Lanes weights;
        std::memcpy(&weights, panel + (j * Width + v) * lanes, sizeof(weights));
#pragma GCC unroll 8
        for (std::size_t r = 0; r < Height; ++r) sums[r][v] += weights * row[r][j];
      }
    }
    std::array<double, Height * Width * lanes> values;
    std::memcpy(values.data(), sums, sizeof(sums));
    for (std::size_t r = 0; r < std::min(Height, count - first); ++r) {
      for (std::size_t k = 0; k < used; ++k)
        out[(first + r) * outputs + k] = values[r * Width * lanes + k] + offset[k];
    }
  }
}

}  // namespace

CLEAVE_VECTORIZED void add_scaled(double* __restrict out, const double* __restrict x, double weight,
                                  std::size_t size) {
  for (std::size_t j = 0; j < size; ++j) out[j] += weight * x[j];
}

CLEAVE_VECTORIZED void subtract_centre(const double* rows, const double* __restrict centre, std::size_t size,
                                       std::size_t count, double* out) {
  for (std::size_t i = 0; i < count; ++i, rows += size, out += size) {
    for (std::size_t j = 0; j < size; ++j) out[j] = rows[j] - centre[j];
  }
}

CLEAVE_VECTORIZED void centre_and_scale(const double* rows, const double* __restrict centre,
                                        const double* __restrict scale, std::size_t size, std::size_t count,
                                        double* out) {
  for (std::size_t i = 0; i < count; ++i, rows += size, out += size) {
    for (std::size_t j = 0; j < size; ++j) out[j] = scale[j] * (rows[j] - centre[j]);
  }
}

CLEAVE_VECTORIZED void project_rows(const double* directions, const double* offset, std::size_t outputs,
                                    const double* rows, std::size_t size, std::size_t count, double* out) {
  std::vector<double> panel(size * (outputs > lanes ? 2 : 1) * lanes);
  for (std::size_t first = 0; first < outputs; first += 2 * lanes) {
    const std::size_t used = std::min(2 * lanes, outputs - first);
    const std::size_t width = used > lanes ? 2 * lanes : lanes;
    for (std::size_t k = 0; k < used; ++k) {
      for (std::size_t j = 0; j < size; ++j) panel[j * width + k] = directions[(first + k) * size + j];
    }
    if (width == lanes) {
      project_panel<1, 8>(panel.data(), offset + first, used, rows, size, count, out + first, outputs);
    } else {
      project_panel<2, 6>(panel.data(), offset + first, used, rows, size, count, out + first, outputs);
    }
  }
}

}  // namespace cleave::detail
