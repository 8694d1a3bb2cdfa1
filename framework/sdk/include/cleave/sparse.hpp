#pragma once

#include <cleave/types.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace cleave {

// Rows that are mostly 0, as the cells that are not. Each row is its cells plus shift(), which is how centred
// rows stay sparse. Copies share the cells.
class SparseRows {
 public:
  // Row after row, each with rising columns. A listed value may be 0.
  struct Cells {
    std::vector<std::size_t> starts{0};  // of each row, and then the end
    std::vector<std::uint32_t> columns{};
    std::vector<double> values{};

    void add(std::uint32_t column, double value) {
      columns.push_back(column);
      values.push_back(value);
    }
    void end_row() { starts.push_back(columns.size()); }
    void add_row(std::span<const double> dense);  // its cells that are not 0
  };
  struct Row {
    std::span<const std::uint32_t> columns;
    std::span<const double> values;

    std::size_t size() const { return columns.size(); }
  };

  SparseRows(std::size_t columns, Cells cells, std::vector<double> shift = {});
  // From dense rows that lie one after another.
  SparseRows(std::size_t columns, std::span<const double> numbers);

  std::size_t rows() const { return cells_->starts.size() - 1; }
  std::size_t columns() const { return columns_; }
  std::size_t nonzeros() const { return cells_->values.size(); }
  const Cells& cells() const { return *cells_; }
  std::span<const double> shift() const { return *shift_; }  // empty if it is 0

  // Without the shift.
  Row operator[](std::size_t row) const {
    const std::size_t first = cells_->starts[row];
    const std::size_t size = cells_->starts[row + 1] - first;
    return {{cells_->columns.data() + first, size}, {cells_->values.data() + first, size}};
  }

  // For each column, the number of rows that list it.
  std::vector<RowId> listed_counts() const;

  // Writes the given rows to `out` in full, one after another.
  void gather(std::span<const RowId> rows, double* out) const;

  SparseRows subset(std::span<const RowId> rows) const;
  SparseRows select(std::span<const std::uint32_t> columns) const;
  // A row for each column, without the shift.
  SparseRows transposed() const;
  // The same numbers, with the shift of some rising columns moved into a cell of every row.
  SparseRows spelled_out(std::span<const std::uint32_t> columns) const;
  // The rows less `centre`, which joins the shift. A cell and a large shift cancel each other's digits, so
  // each column for which is_far(column, size of its shift) holds is spelled out.
  SparseRows less(std::span<const double> centre,
                  const std::function<bool(std::uint32_t, double)>& is_far) const;
  // The same cells with another shift.
  SparseRows shifted(std::vector<double> shift) const;

 private:
  std::size_t columns_;
  std::shared_ptr<const Cells> cells_;
  std::shared_ptr<const std::vector<double>> shift_;
};

}  // namespace cleave
