#include <cleave/distances.hpp>
#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>

namespace cleave {
namespace {

template <class Lanes, std::size_t Queries>
[[gnu::always_inline]] inline void distance_tile(const double* panel, std::size_t features,
                                                 const double* const* queries, double* out) {
  constexpr std::size_t width = lanes::width<Lanes>;
  constexpr std::size_t vectors = width / 2;  // with four queries, half of the registers hold sums
  for (std::size_t first = 0; first < Points::panel_size; first += vectors * width) {
    Lanes sums[Queries * vectors] = {};
    for (std::size_t j = 0; j < features; ++j) {
      Lanes x[vectors];
#pragma GCC unroll 4
      for (std::size_t v = 0; v < vectors; ++v) {
        lanes::load(x[v], panel + j * Points::panel_size + first + v * width);
      }
#pragma GCC unroll 16
      for (std::size_t i = 0; i < Queries * vectors; ++i) {
        const Lanes difference = x[i % vectors] - queries[i / vectors][j];
        sums[i] += difference * difference;
      }
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Queries * vectors; ++i) {
      const Lanes total = sums[i];
      lanes::store(out + i / vectors * Points::panel_size + first + i % vectors * width, total);
    }
  }
}

template <class Lanes>
[[gnu::always_inline]] inline void distance_tiles(const double* panel, std::size_t features,
                                                  std::span<const double* const> queries, double* out) {
  std::size_t q = 0;
  for (; q + 4 <= queries.size(); q += 4) {
    distance_tile<Lanes, 4>(panel, features, queries.data() + q, out + q * Points::panel_size);
  }
  for (; q < queries.size(); ++q) {
    distance_tile<Lanes, 1>(panel, features, queries.data() + q, out + q * Points::panel_size);
  }
}

CLEAVE_VECTORIZED void panel_distances(const double* panel, std::size_t features,
                                       std::span<const double* const> queries, double* out) {
  if (lanes::are_wide()) return distance_tiles<lanes::Wide>(panel, features, queries, out);
  distance_tiles<lanes::Narrow>(panel, features, queries, out);
}

}  // namespace

Points::Points(std::size_t count, std::size_t features)
    : count_(count),
      features_(features),
      panels_((count + panel_size - 1) / panel_size, features * panel_size) {}

Points::Points(const arma::mat& columns) : Points(columns.n_cols, columns.n_rows) {
  for (std::size_t i = 0; i < count_; ++i) set(i, columns.colptr(i));
}

void Points::set(std::size_t point, const double* values) {
  double* first = panels_[point / panel_size] + point % panel_size;
  for (std::size_t j = 0; j < features_; ++j) first[j * panel_size] = values[j];
}

arma::mat Points::columns() const {
  arma::mat result(features_, count_, arma::fill::none);
  for (std::size_t i = 0; i < count_; ++i) {
    const double* first = panels_[i / panel_size] + i % panel_size;
    for (std::size_t j = 0; j < features_; ++j) result.at(j, i) = first[j * panel_size];
  }
  return result;
}

void Points::measure(std::size_t panel, std::span<const double* const> queries, double* out) const {
  panel_distances(panels_[panel], features_, queries, out);
}

void Points::measure_all(const double* queries, std::size_t count, double* out) const {
  constexpr std::size_t group = 32;
  std::array<const double*, group> starts{};
  std::array<double, group * panel_size> distances{};
  for (std::size_t first = 0; first < count; first += group) {
    const std::size_t taken = std::min(group, count - first);
    for (std::size_t q = 0; q < taken; ++q) starts[q] = queries + (first + q) * features_;
    for (std::size_t panel = 0; panel < panels(); ++panel) {
      measure(panel, {starts.data(), taken}, distances.data());
      const std::size_t point = panel * panel_size;
      for (std::size_t q = 0; q < taken; ++q) {
        std::copy_n(&distances[q * panel_size], std::min(panel_size, count_ - point),
                    out + (first + q) * count_ + point);
      }
    }
  }
}

}  // namespace cleave
