#pragma once

#include <cleave/table.hpp>

namespace cleave {

// A plugin that reads or generates data.
class Dataset {
 public:
  virtual ~Dataset() = default;
};

// Reads a dataset and applies the rules for columns and labels. Throws InputError.
Table load_table(const Dataset& dataset);

// Reads rows to predict, matching columns to those of the table whose `encoding` is given. Every data row
// is kept. `labels` is empty if the file has no label column, and holds no_class for an unknown label.
Table load_table_like(const Dataset& dataset, const Value& encoding);

}  // namespace cleave
