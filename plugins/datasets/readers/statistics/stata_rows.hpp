#pragma once

// Stata's rows are records of one size. ReadStat hands over each cell in a call of its own, which takes
// several times as long as copying it, so it only describes the records, and reads their strings.

#include <cleave/cells.hpp>

#include <readstat.h>

#include <cstddef>
#include <string_view>
#include <vector>

namespace cleave::readers {

class StataRecord {
 public:
  // Whether the file's numbers and missing codes are as copy_numbers takes them to be.
  static bool is_usual(readstat_metadata_t* file);

  void add_field(const readstat_variable_t* variable);
  std::size_t bytes() const { return bytes_; }

  // Writes the numbers of whole records to consecutive rows, and leaves the other cells as they are.
  void copy_numbers(std::string_view records, double* rows) const;

 private:
  struct Field {
    readstat_type_t type;
    std::size_t offset;
  };

  std::vector<Field> fields_;
  std::size_t bytes_ = 0;
};

}  // namespace cleave::readers
