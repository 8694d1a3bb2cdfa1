#pragma once

#include <cstddef>
#include <cstdint>

namespace cleave {

using RowId = std::uint32_t;   // a row's index in its table
using ClassId = std::int32_t;  // a class's index, from 0

// As a prediction, a rejected row. In a map of classes, a class that is left out.
inline constexpr ClassId no_class = -1;

// The largest side of a scatter or Gram matrix.
inline constexpr std::size_t max_matrix_side = 16384;

}  // namespace cleave
