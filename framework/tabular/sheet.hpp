#pragma once

#include "tabular/column.hpp"
#include "tabular/levels.hpp"

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace cleave::tabular {

// One file on its way to features: its cells, the rows in use, and the columns read as text so far.
class Sheet {
 public:
  // Tidies the header, and refuses a table with no rows or with side files of another length.
  explicit Sheet(RawTable table);

  const RawTable& raw() const { return *table_; }
  Column column(std::size_t index) const { return {table_, index}; }
  // Not counting the unnamed, empty columns at the end.
  std::size_t width() const { return names_.size(); }
  const std::vector<std::string>& names() const { return names_; }

  std::size_t rows() const { return kept_ ? kept_->size() : table_->rows(); }
  bool has_all_rows() const { return !kept_; }
  RowId raw_row(std::size_t row) const { return kept_ ? (*kept_)[row] : static_cast<RowId>(row); }
  std::span<const RowId> raw_rows() const { return *kept_; }  // unless it has all rows
  void keep_only(std::vector<RowId> raw_rows) { kept_ = std::move(raw_rows); }

  // A column's cells in the rows in use.
  std::vector<double> cells(std::size_t index) const;
  std::vector<double> row(std::size_t row) const;
  bool is_empty(std::size_t index) const;

  // Reads columns as text, in parallel.
  void read_text(std::span<const std::size_t> columns, Spelling spelling);
  Levels& text(std::size_t index) { return texts_.at(index); }
  const Levels& text(std::size_t index) const { return texts_.at(index); }

 private:
  RawTablePtr table_;
  std::vector<std::string> names_;
  std::optional<std::vector<RowId>> kept_;
  std::unordered_map<std::size_t, Levels> texts_;
};

}  // namespace cleave::tabular
