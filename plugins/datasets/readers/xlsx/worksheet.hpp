#pragma once

#include "package.hpp"
#include "workbook.hpp"

#include <cleave/cells.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cleave::readers {

// The cells of one sheet that hold something. They alone give its extent: some writers declare a wrong one.
class Worksheet : private XmlHandler {
 public:
  // `title` names the sheet in messages.
  Worksheet(Package& package, const Workbook& book, const SheetEntry& entry, std::string title);

  bool empty() const { return cells_.empty(); }
  bool spans_rows_and_columns() const {
    return !empty() && cells_.front().row < cells_.back().row && left_ < right_;
  }

  // Comma-separated, with row N on line N.
  Input text(DecimalMark decimal) const;

 private:
  struct Cell {
    std::uint32_t row = 0;  // from 1, as is the column
    std::uint32_t column = 0;
    double value = 0;  // a number, a word or missing

    bool operator<(const Cell& other) const {
      return row != other.row ? row < other.row : column < other.column;
    }
  };

  void open(const XmlElement& element) override;
  void close(std::string_view name) override;
  void characters(std::string_view piece) override { content_.characters(piece); }

  Cell place_of(std::string_view reference) const;
  void add_cell(const std::string& content);
  double value_of(const std::string& content);
  double word(std::string_view text);
  void fill_merged_cells();
  [[noreturn]] void refuse_formula(const Cell& cell) const;

  const Package& package_;
  const Workbook& book_;
  std::string title_;
  std::vector<Cell> cells_;  // row after row
  Words words_;
  std::uint32_t left_ = UINT32_MAX;
  std::uint32_t right_ = 0;
  std::vector<std::pair<Cell, std::uint32_t>> merged_;  // the first cell and the last row
  std::size_t errors_ = 0;
  std::optional<Cell> first_formula_;
  bool has_result_ = false;  // some formula gave more than 0

  // The cell that is being read.
  Cell current_;
  std::string type_;
  bool is_date_ = false;
  bool is_formula_ = false;
  RichText content_;
};

}  // namespace cleave::readers
