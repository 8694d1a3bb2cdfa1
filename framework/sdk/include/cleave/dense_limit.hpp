#pragma once

#include <cleave/classifier.hpp>
#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <string_view>

namespace cleave {

// For a method that needs `count` dense vectors of all the features, such as "rows" or "directions". Throws
// Infeasible if the rows are sparse, and those would have more cells than the largest matrix.
inline void check_dense_fits(const Shape& shape, std::size_t count, std::string_view what) {
  constexpr std::size_t most_cells = max_matrix_side * max_matrix_side;
  if (shape.nonzeros == 0 || count * shape.features <= most_cells) return;
  throw Infeasible(fmt::format(
      "the rows are sparse, but this needs {} dense {} of {} features, past the limit of {} cells; "
      "put a stage that keeps fewer features, such as select, in front",
      count, what, shape.features, most_cells));
}

}  // namespace cleave
