#pragma once

#include "output/text_table.hpp"

#include <ostream>

namespace cleave {

// The writers behind print_table.
void print_aligned(std::ostream& out, const TextTable& table);
void print_markdown(std::ostream& out, const TextTable& table);
void print_latex(std::ostream& out, const TextTable& table);

// Writes CSV, or a JSON list of objects, row by row, so that a long table need not be held.
class RecordWriter {
 public:
  RecordWriter(std::ostream& out, const std::vector<std::string>& header, TableFormat format);

  void write(const std::vector<Cell>& row);
  void finish();  // ends the JSON list, with no line break after it

 private:
  std::ostream& out_;
  bool json_;
  std::vector<std::string> keys_;  // what comes before each value in JSON
  std::string line_;
  std::size_t rows_ = 0;
};

void print_records(std::ostream& out, const TextTable& table, TableFormat format);

}  // namespace cleave
