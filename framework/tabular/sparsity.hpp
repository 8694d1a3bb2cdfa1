#pragma once

// When a table is held as the cells that are not 0.

#include <cleave/raw_table.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace cleave::tabular {

bool sparsity_pays(std::size_t rows, std::size_t columns, std::size_t nonzeros);

// Writes out a reader's sparse cells in full, unless sparsity pays.
void settle_sparsity(RawTable& table);

// For each column, the number of rows that list it.
std::vector<RowId> listed_counts(const SparseRows& rows);

}  // namespace cleave::tabular
