#pragma once

#include "tabular/levels.hpp"
#include "tabular/source.hpp"

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace cleave::tabular {

// One file on its way to features: its cells, the rows in use, and the columns read as text so far.
class Sheet {
 public:
  // Tidies the header.
  explicit Sheet(Source source);

  const Source& source() const { return *source_; }
  const RawTable& raw() const { return *table_; }
  Column column(std::size_t index) const { return {table_, index, source_->locate}; }
  // Not counting the unnamed, empty columns at the end.
  std::size_t width() const { return names_.size(); }
  const std::vector<std::string>& names() const { return names_; }

  std::size_t rows() const { return kept_ ? kept_->size() : table_->rows(); }
  bool has_all_rows() const { return !kept_; }
  RowId raw_row(std::size_t row) const { return kept_ ? (*kept_)[row] : static_cast<RowId>(row); }
  std::span<const RowId> raw_rows() const { return *kept_; }  // unless it has all rows
  // As the user counts it, from 1.
  std::uint32_t row_number(std::size_t row) const {
    return source_->row_numbers.empty() ? raw_row(row) + 1 : source_->row_numbers[raw_row(row)];
  }
  void keep_only(std::vector<RowId> raw_rows) { kept_ = std::move(raw_rows); }

  // A column's cells in the rows in use.
  std::vector<double> cells(std::size_t index) const;
  std::vector<double> row(std::size_t row) const { return cells_in_row(*table_, raw_row(row)); }
  bool is_empty(std::size_t index) const;

  // Reads columns as text, in parallel.
  void read_text(std::span<const std::size_t> columns, Spelling spelling);
  Levels& text(std::size_t index) { return texts_.at(index); }
  const Levels& text(std::size_t index) const { return texts_.at(index); }
  // For a column of free text, a row for each of its levels.
  const SparseRows& word_counts(std::size_t index) const { return word_counts_.at(index); }
  void set_word_counts(std::size_t index, SparseRows counts) {
    word_counts_.emplace(index, std::move(counts));
  }

 private:
  std::shared_ptr<const Source> source_;
  RawTablePtr table_;
  std::vector<std::string> names_;
  std::optional<std::vector<RowId>> kept_;
  std::unordered_map<std::size_t, Levels> texts_;
  std::unordered_map<std::size_t, SparseRows> word_counts_;
};

}  // namespace cleave::tabular
