#include "solvers/products.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

namespace cleave::solvers {
namespace {

struct Multiplication {
  const PaddedRows& functions;
  std::span<const double* const> rows;
  double* values;

  template <class Lanes, std::size_t A, std::size_t B>
  [[gnu::always_inline]] void tile(std::size_t f, std::size_t r) const {
    const double* left[A];
    double out[A * B];
#pragma GCC unroll 4
    for (std::size_t a = 0; a < A; ++a) left[a] = functions[f + a];
    lanes::dot_tile<Lanes, A, B>(left, &rows[r], lanes::covering<Lanes>(functions.length()), out);
#pragma GCC unroll 4
    for (std::size_t a = 0; a < A; ++a)
      std::memcpy(values + (f + a) * rows.size() + r, out + a * B, B * sizeof(double));
  }
};

struct Addition {
  PaddedRows& functions;
  std::span<const double* const> rows;
  const double* values;

  template <class Lanes, std::size_t A, std::size_t B>
  [[gnu::always_inline]] void tile(std::size_t f, std::size_t r) const {
    double* targets[A];
    double amounts[A * B];
#pragma GCC unroll 4
    for (std::size_t a = 0; a < A; ++a) targets[a] = functions[f + a];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < A * B; ++i) amounts[i] = values[(f + i / B) * rows.size() + r + i % B];
    lanes::add_tile<Lanes, A, B>(targets, &rows[r], amounts, lanes::covering<Lanes>(functions.length()));
  }
};

template <class Lanes, class Product>
[[gnu::always_inline]] inline void cover_with_tiles(const Product& product) {
  constexpr std::size_t most = lanes::width<Lanes> / 2;  // as many functions as the registers hold
  const std::size_t functions = product.functions.size();
  std::size_t r = 0;
  for (; r + 4 <= product.rows.size(); r += 4) {
    std::size_t f = 0;
    for (; f + most <= functions; f += most) product.template tile<Lanes, most, 4>(f, r);
    for (; most > 2 && f + 2 <= functions; f += 2) product.template tile<Lanes, 2, 4>(f, r);
    if (f < functions) product.template tile<Lanes, 1, 4>(f, r);
  }
  for (; r < product.rows.size(); ++r) {
    for (std::size_t f = 0; f < functions; ++f) product.template tile<Lanes, 1, 1>(f, r);
  }
}

template <class Product>
[[gnu::always_inline]] inline void cover(const Product& product, Precision precision) {
  if (precision == Precision::single) return cover_with_tiles<lanes::NarrowFloats>(product);
  if (lanes::are_wide()) return cover_with_tiles<lanes::Wide>(product);
  cover_with_tiles<lanes::Narrow>(product);
}

// Each takes its own copy, which the compiler then knows that no store changes.
CLEAVE_VECTORIZED void multiply_in_lanes(Multiplication product, Precision precision) {
  cover(product, precision);
}
CLEAVE_VECTORIZED void add_in_lanes(Addition product, Precision precision) { cover(product, precision); }

}  // namespace

void multiply_rows(const PaddedRows& functions, std::span<const double* const> rows, double* values,
                   Precision precision) {
  multiply_in_lanes({functions, rows, values}, precision);
}

void add_rows(const double* values, std::span<const double* const> rows, PaddedRows& sums,
              Precision precision) {
  add_in_lanes({sums, rows, values}, precision);
}

}  // namespace cleave::solvers
