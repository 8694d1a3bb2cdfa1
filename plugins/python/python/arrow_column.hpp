#pragma once

#include "interpreter.hpp"

#include <cleave/raw_table.hpp>

#include <span>
#include <vector>

namespace cleave::python {

// Makes cells of the pieces in which scripts/cleave_arrow.py sends one of a table's columns.
class ArrowColumn {
 public:
  ArrowColumn(RawTable& table, std::size_t index, bool is_date)
      : table_(table), index_(index), is_date_(is_date) {}

  void receive(Interpreter& python, std::span<double> cells);

  // Call it once all the cells are in the table.
  void finish();

 private:
  RawColumn& column() const { return table_.columns[index_]; }
  double word_cell(std::string_view text);
  void receive_dictionary(Interpreter& python, const Value& head);

  RawTable& table_;
  std::size_t index_;
  bool is_date_;
  bool has_long_integers_ = false;
  std::vector<double> dictionary_;  // the cell for each index
};

}  // namespace cleave::python
