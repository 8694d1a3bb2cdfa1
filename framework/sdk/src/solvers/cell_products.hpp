#pragma once

// A sparse row times a matrix that lies feature after feature, so that one read of the row serves many
// functions. They are building blocks for CLEAVE_VECTORIZED functions. `stride` is a multiple of 4.

#include <cleave/lanes.hpp>
#include <cleave/sparse.hpp>

namespace cleave::solvers {

inline std::size_t stride_for(std::size_t functions) { return lanes::covering<lanes::Narrow>(functions); }

struct CellsTimesMatrix {
  SparseRows::Row row;
  const double* matrix;
  std::size_t stride;
  double* values;

  template <std::size_t Vectors>
  [[gnu::always_inline]] void tile(std::size_t first) const {
    lanes::Narrow sums[Vectors]{}, weights{};
    for (std::size_t at = 0; at < row.size(); ++at) {
      const double* const own = matrix + row.columns[at] * stride + first;
#pragma GCC unroll 8
      for (std::size_t v = 0; v < Vectors; ++v) {
        lanes::load(weights, own + 4 * v);
        sums[v] += row.values[at] * weights;
      }
    }
#pragma GCC unroll 8
    for (std::size_t v = 0; v < Vectors; ++v) lanes::store(values + first + 4 * v, sums[v]);
  }
};

struct CellsIntoMatrix {
  SparseRows::Row row;
  double* matrix;
  std::size_t stride;
  const double* amounts;

  template <std::size_t Vectors>
  [[gnu::always_inline]] void tile(std::size_t first) const {
    lanes::Narrow factors[Vectors]{}, total{};
#pragma GCC unroll 8
    for (std::size_t v = 0; v < Vectors; ++v) lanes::load(factors[v], amounts + first + 4 * v);
    for (std::size_t at = 0; at < row.size(); ++at) {
      double* const own = matrix + row.columns[at] * stride + first;
      const double cell = row.values[at];
#pragma GCC unroll 8
      for (std::size_t v = 0; v < Vectors; ++v) {
        lanes::load(total, own + 4 * v);
        total += cell * factors[v];
        lanes::store(own + 4 * v, total);
      }
    }
  }
};

template <class Product>
[[gnu::always_inline]] inline void cover_stride(const Product product) {
  std::size_t first = 0;
  for (; first + 32 <= product.stride; first += 32) product.template tile<8>(first);
  if ((product.stride & 16U) != 0) product.template tile<4>(first);
  if ((product.stride & 8U) != 0) product.template tile<2>(product.stride / 16 * 16);
  if ((product.stride & 4U) != 0) product.template tile<1>(product.stride - 4);
}

// values = matrix' row
[[gnu::always_inline]] inline void multiply_cells(SparseRows::Row row, const double* matrix,
                                                  std::size_t stride, double* values) {
  cover_stride(CellsTimesMatrix{row, matrix, stride, values});
}

// matrix += row amounts'
[[gnu::always_inline]] inline void add_cells(SparseRows::Row row, const double* amounts, std::size_t stride,
                                             double* matrix) {
  cover_stride(CellsIntoMatrix{row, matrix, stride, amounts});
}

}  // namespace cleave::solvers
