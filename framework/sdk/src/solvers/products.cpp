#include "solvers/products.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

namespace cleave::solvers {
namespace {

template <class Lanes>
struct Multiplication {
  const PaddedRows& functions;
  const double* const* rows;
  double* values;

  template <std::size_t A, std::size_t B>
  [[gnu::always_inline]] void tile(std::size_t f, std::size_t r) const {
    const double* left[A];
    double out[A * B];
    for (std::size_t a = 0; a < A; ++a) left[a] = functions[f + a];
    lanes::dot_tile<Lanes, A, B>(left, rows + r, lanes::covering<Lanes>(functions.length()), out);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < A * B; ++i) values[(r + i % B) * functions.size() + f + i / B] = out[i];
  }
};

template <class Lanes>
struct Addition {
  PaddedRows& sums;
  const double* const* rows;
  const double* values;

  template <std::size_t A, std::size_t B>
  [[gnu::always_inline]] void tile(std::size_t f, std::size_t r) const {
    double* targets[A];
    double amounts[A * B];
    for (std::size_t a = 0; a < A; ++a) targets[a] = sums[f + a];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < A * B; ++i) amounts[i] = values[(r + i % B) * sums.size() + f + i / B];
    lanes::add_tile<Lanes, A, B>(targets, rows + r, amounts, lanes::covering<Lanes>(sums.length()));
  }
};

template <class Lanes, template <class> class Product>
[[gnu::always_inline]] inline void cover_with_tiles(const Product<Lanes>& product, std::size_t functions,
                                                    std::size_t rows) {
  constexpr std::size_t most = lanes::width<Lanes> / 2;  // as many functions as the registers hold
  std::size_t r = 0;
  for (; r + 4 <= rows; r += 4) {
    std::size_t f = 0;
    for (; f + most <= functions; f += most) product.template tile<most, 4>(f, r);
    for (; f + 2 <= functions; f += 2) product.template tile<2, 4>(f, r);
    if (f < functions) product.template tile<1, 4>(f, r);
  }
  for (; r < rows; ++r) {
    for (std::size_t f = 0; f < functions; ++f) product.template tile<1, 1>(f, r);
  }
}

CLEAVE_VECTORIZED void multiply_in_lanes(const PaddedRows& functions, const double* const* rows,
                                         std::size_t count, double* values) {
  if (lanes::are_wide()) {
    return cover_with_tiles(Multiplication<lanes::Wide>{functions, rows, values}, functions.size(), count);
  }
  cover_with_tiles(Multiplication<lanes::Narrow>{functions, rows, values}, functions.size(), count);
}

CLEAVE_VECTORIZED void add_in_lanes(const double* values, const double* const* rows, std::size_t count,
                                    PaddedRows& sums) {
  if (lanes::are_wide())
    return cover_with_tiles(Addition<lanes::Wide>{sums, rows, values}, sums.size(), count);
  cover_with_tiles(Addition<lanes::Narrow>{sums, rows, values}, sums.size(), count);
}

}  // namespace

void multiply_rows(const PaddedRows& functions, std::span<const double* const> rows, double* values) {
  multiply_in_lanes(functions, rows.data(), rows.size(), values);
}

void add_rows(const double* values, std::span<const double* const> rows, PaddedRows& sums) {
  add_in_lanes(values, rows.data(), rows.size(), sums);
}

}  // namespace cleave::solvers
