#include "numerics/loops.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace cleave::detail {
namespace {

// The next `used` of project_rows' outputs.
struct Panel {
  const double* directions;
  const double* offset;
  std::size_t used;
  std::size_t outputs;
  std::size_t size;
};

// One lane per output, and `Height` rows at a time to hide the latency of each sum.
template <class Lanes, std::size_t Vectors, std::size_t Height>
[[gnu::always_inline]] inline void project_panel(const Panel& panel, const double* rows, std::size_t count,
                                                 double* out) {
  constexpr std::size_t width = Vectors * lanes::width<Lanes>;
  const std::size_t size = panel.size;
  std::vector<double> packed(size * width);
  for (std::size_t k = 0; k < panel.used; ++k) {
    for (std::size_t j = 0; j < size; ++j) packed[j * width + k] = panel.directions[k * size + j];
  }
  for (std::size_t first = 0; first < count; first += Height) {
    std::array<const double*, Height> row{};
    for (std::size_t r = 0; r < Height; ++r) row[r] = rows + std::min(first + r, count - 1) * size;
    Lanes sums[Height][Vectors] = {};
    for (std::size_t j = 0; j < size; ++j) {
      Lanes weights[Vectors];
#pragma GCC unroll 3
      for (std::size_t v = 0; v < Vectors; ++v)
        lanes::load(weights[v], &packed[j * width + v * lanes::width<Lanes>]);
#pragma GCC unroll 8
      for (std::size_t r = 0; r < Height; ++r) {
#pragma GCC unroll 3
        for (std::size_t v = 0; v < Vectors; ++v) sums[r][v] += weights[v] * row[r][j];
      }
    }
    std::array<double, Height * width> values;
    std::memcpy(values.data(), sums, sizeof(sums));
    for (std::size_t r = 0; r < std::min(Height, count - first); ++r) {
      for (std::size_t k = 0; k < panel.used; ++k)
        out[(first + r) * panel.outputs + k] = values[r * width + k] + panel.offset[k];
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
  const bool is_wide = lanes::are_wide();
  const std::size_t step = is_wide ? 16 : 12;
  for (std::size_t first = 0; first < outputs; first += step) {
    const Panel panel{directions + first * size, offset + first, std::min(step, outputs - first), outputs,
                      size};
    if (panel.used <= 4) {
      project_panel<lanes::Narrow, 1, 8>(panel, rows, count, out + first);
    } else if (!is_wide && panel.used <= 8) {
      project_panel<lanes::Narrow, 2, 6>(panel, rows, count, out + first);
    } else if (!is_wide) {
      project_panel<lanes::Narrow, 3, 4>(panel, rows, count, out + first);
    } else if (panel.used <= 8) {
      project_panel<lanes::Wide, 1, 8>(panel, rows, count, out + first);
    } else {
      project_panel<lanes::Wide, 2, 8>(panel, rows, count, out + first);
    }
  }
}

}  // namespace cleave::detail
