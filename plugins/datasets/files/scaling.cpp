// Along each side, a new pixel is a mean of the old ones with weights that fall linearly from its centre, and
// reach 0 one pixel away: an old or a new one, whichever is larger. Past an edge, its pixels repeat.
// The weights are integers, so that every processor gives the same features.

#include "scaling.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::files {
namespace {

constexpr unsigned weight_bits = 16;

struct Window {
  std::size_t first = 0;
  std::vector<std::uint32_t> weights{};  // which add up to 2^weight_bits
};

Window window_at(double centre, double reach, std::size_t pixels) {
  const auto first = static_cast<std::int64_t>(std::floor(centre - reach + 0.5));
  const auto end = static_cast<std::int64_t>(std::ceil(centre + reach - 0.5));
  const auto inside = [&](std::int64_t pixel) {
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(pixel, 0, static_cast<std::int64_t>(pixels) - 1));
  };
  const auto share = [&](std::int64_t pixel) {
    return reach - std::abs(static_cast<double>(pixel) + 0.5 - centre);
  };
  double total = 0;
  for (std::int64_t pixel = first; pixel < end; ++pixel) total += share(pixel);
  Window window{inside(first), std::vector<std::uint32_t>(inside(end - 1) - inside(first) + 1)};
  // Rounding the running sum keeps the whole exact.
  double sum = 0;
  std::uint32_t given = 0;
  for (std::int64_t pixel = first; pixel < end; ++pixel) {
    sum += share(pixel);
    const auto due = static_cast<std::uint32_t>(sum / total * (1U << weight_bits));
    window.weights[inside(pixel) - window.first] += due - given;
    given = due;
  }
  return window;
}

std::vector<Window> windows_along(Side from, std::size_t pixels) {
  const double step = from.length / static_cast<double>(pixels);
  std::vector<Window> windows(pixels);
  for (std::size_t i = 0; i < pixels; ++i)
    windows[i] = window_at((static_cast<double>(i) + 0.5) * step, std::max(step, 1.0), from.pixels);
  return windows;
}

CLEAVE_VECTORIZED void add_weighted(const std::uint16_t* samples, std::size_t count, std::uint32_t weight,
                                    std::uint32_t* sums) {
  for (std::size_t i = 0; i < count; ++i) sums[i] += weight * samples[i];
}

}  // namespace

Samples scaled(Samples samples, std::size_t channels, Side width, Side height, PictureShape to) {
  if (width.pixels == to.width && height.pixels == to.height) return samples;
  const std::vector<Window> columns = windows_along(width, to.width);
  std::vector<std::uint32_t> line(width.pixels * channels);
  Samples result;
  result.reserve(to.width * to.height * channels);
  for (const Window& row : windows_along(height, to.height)) {
    std::ranges::fill(line, 0);
    for (std::size_t i = 0; i < row.weights.size(); ++i)
      add_weighted(&samples[(row.first + i) * line.size()], line.size(), row.weights[i], line.data());
    for (const Window& column : columns) {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        std::uint64_t sum = std::uint64_t{1} << (2 * weight_bits - 1);
        for (std::size_t i = 0; i < column.weights.size(); ++i)
          sum += std::uint64_t{column.weights[i]} * line[(column.first + i) * channels + channel];
        result.push_back(static_cast<std::uint16_t>(sum >> (2 * weight_bits)));
      }
    }
  }
  return result;
}

}  // namespace cleave::files
