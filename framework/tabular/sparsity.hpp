#pragma once

// When a table is held as the cells that are not 0.

#include <cleave/raw_table.hpp>

#include <cstddef>

namespace cleave::tabular {

bool sparsity_pays(std::size_t rows, std::size_t columns, std::size_t nonzeros);

// Writes out a reader's sparse cells in full, unless sparsity pays.
void settle_sparsity(RawTable& table);

}  // namespace cleave::tabular
