#pragma once

#include <cleave/table.hpp>

namespace cleave::tabular {

// Whether neighbouring rows resemble each other in many directions, which sorting by a column does not
// explain: overlapping windows of a signal, or subjects who are not named. Looks at a sample of a large
// table.
bool runs_in_series(const Table& table);

}  // namespace cleave::tabular
