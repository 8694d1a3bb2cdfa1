#pragma once

#include <cleave/matrix.hpp>

#include <cstddef>
#include <span>

namespace cleave {

// Fills `out` with one column's cells, from the row `first` on.
void copy_column(const Matrix& cells, std::size_t column, std::size_t first, std::span<double> out);

}  // namespace cleave
