#pragma once

// Vector loops that Armadillo would compile only for the oldest processors.

#include <cstddef>

namespace cleave::detail {

// out += weight * x
void add_scaled(double* out, const double* x, double weight, std::size_t size);

// out = x - centre, for `count` rows of `size` numbers. `out` may be `rows`.
void subtract_centre(const double* rows, const double* centre, std::size_t size, std::size_t count,
                     double* out);

// out = scale * (x - centre), likewise.
void centre_and_scale(const double* rows, const double* centre, const double* scale, std::size_t size,
                      std::size_t count, double* out);

// out(k, i) = offset(k) + directions.col(k)' rows.col(i). Unlike in BLAS, every sum runs in the same order,
// so equal directions give equal values, and a row's values do not depend on its neighbours.
void project_rows(const double* directions, const double* offset, std::size_t outputs, const double* rows,
                  std::size_t size, std::size_t count, double* out);

}  // namespace cleave::detail
