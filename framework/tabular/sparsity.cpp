#include "tabular/sparsity.hpp"

#include "tabular/row_hashes.hpp"
#include "tabular/source.hpp"

namespace cleave::tabular {

bool sparsity_pays(std::size_t rows, std::size_t columns, std::size_t nonzeros) {
  // A product takes several times as long for a listed cell as for one of a full row, and narrow rows are
  // quick and small either way.
  constexpr std::size_t least_columns = 200;
  constexpr std::size_t cells_for_each_nonzero = 10;
  return columns > max_columns ||
         (columns >= least_columns && cells_for_each_nonzero * nonzeros <= rows * columns);
}

void settle_sparsity(RawTable& table) {
  const SparseRows* cells = table.cells.sparse();
  if (cells == nullptr) return;
  if (cells->shift().empty() && sparsity_pays(cells->rows(), cells->columns(), cells->nonzeros())) return;
  copy_rows(Matrix(table.cells), first_rows(table.rows()), table);
}

}  // namespace cleave::tabular
