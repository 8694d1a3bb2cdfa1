#include <cleave/columns.hpp>

#include <algorithm>
#include <array>

namespace cleave {
namespace {

double cell_in(const SparseRows& cells, std::size_t index, std::size_t column) {
  const SparseRows::Row row = cells[index];
  const auto at =
      static_cast<std::size_t>(std::ranges::lower_bound(row.columns, column) - row.columns.begin());
  const double listed = at < row.size() && row.columns[at] == column ? row.values[at] : 0;
  return cells.shift().empty() ? listed : listed + cells.shift()[column];
}

}  // namespace

void copy_column(const Matrix& cells, std::size_t column, std::size_t first, std::span<double> out) {
  if (const SparseRows* listed = cells.sparse()) {
    for (double& cell : out) cell = cell_in(*listed, first++, column);
    return;
  }
  for (Matrix::Part part : cells.parts()) {
    const std::size_t skipped = std::min(first, part.rows);
    const std::size_t count = std::min(part.rows - skipped, out.size());
    first -= skipped;
    if (count == 0) continue;
    // Seen as one row of the transposed matrix, the cells are converted in one call.
    part.data += skipped * part.row_stride + column * part.column_stride;
    part.rows = 1;
    part.column_stride = part.row_stride;
    Matrix(count, std::vector{part}).gather(std::array<RowId, 1>{0}, out.data());
    out = out.subspan(count);
  }
}

}  // namespace cleave
