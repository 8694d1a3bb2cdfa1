#pragma once

#include "tabular/encoding.hpp"

#include <cleave/dataset.hpp>
#include <cleave/table.hpp>

namespace cleave::tabular {

struct Loaded {
  Table table;
  Encoding encoding;
};

// load_table, with the decisions that it made.
Loaded load(const Dataset& dataset);

}  // namespace cleave::tabular

namespace cleave {

// Reads a dataset and applies the rules for columns and labels. Throws InputError.
Table load_table(const Dataset& dataset);

// Reads rows to predict, matching columns to those of the table whose `encoding` is given. Every data row
// is kept. `labels` is empty if the file has no label column, and holds no_class for an unknown label.
Table load_table_like(const Dataset& dataset, const Value& encoding);

}  // namespace cleave
