#pragma once

// For readers of formats that list only the cells that are not 0. They pass a sparse Matrix to number_table,
// and cleave decides whether the table stays so.

#include <cleave/errors.hpp>
#include <cleave/sparse.hpp>

#include <cstddef>
#include <vector>

namespace cleave {

// Even an empty column has a name and a use. This many load in a few seconds and under a gigabyte.
inline constexpr std::size_t max_sparse_columns = 5'000'000;

// Refuses a shape past max_rows or max_sparse_columns, and a table that would not fit in memory.
void check_sparse_shape(const Location& where, std::size_t rows, std::size_t columns, std::size_t cells);

// Puts each row's cells in order, adds up those of one column and removes zeros.
void tidy_rows(SparseRows::Cells& cells);

// The pieces' rows, one piece below the other.
SparseRows::Cells stacked_rows(std::vector<SparseRows::Cells> pieces);

}  // namespace cleave
