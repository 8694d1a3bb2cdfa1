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

struct NamedTable {
  std::string column;  // that `per` names; empty without it
  std::string value;
  Table table;
};

// Reads a dataset and applies the rules for columns and labels: one table, or one for each value of `per`.
// `open` reads the table that `join` names. Throws InputError.
std::vector<NamedTable> load_tables(const Dataset& dataset, const FileOpener& open = {});

// The same for a dataset without `per`.
Table load_table(const Dataset& dataset, const FileOpener& open = {});

// Reads rows to predict, matching columns to those of the table whose `encoding` is given. Every data row
// is kept. `labels` is empty if the file has no label column, and holds no_class for an unknown label.
Table load_table_like(const Dataset& dataset, const Value& encoding);

}  // namespace cleave
