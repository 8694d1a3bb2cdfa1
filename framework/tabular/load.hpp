#pragma once

#include "tabular/encoding.hpp"

#include <cleave/dataset.hpp>
#include <cleave/table.hpp>

namespace cleave::tabular {

struct Loaded {
  Table table;
  Encoding encoding;
  std::string per_column{};
  std::string per_value{};
};

// load_tables and load_table, with the decisions that they made.
std::vector<Loaded> load(const Dataset& dataset, const FileOpener& open);
Loaded load_one(const Dataset& dataset, const FileOpener& open);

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

struct RowsToPredict {
  Table table;
  std::string id_name;
  std::vector<std::string> ids;  // as the file has them
};

// Reads rows to predict, matching columns to those of the table whose `encoding` is given. Every data row
// is kept. `labels` is empty if the file has no label column, and holds no_class for an unknown label.
RowsToPredict load_rows_to_predict(const Dataset& dataset, const Value& encoding, const FileOpener& open,
                                   const std::optional<std::string>& id);

// The same, with no table to join and no column of ids.
Table load_table_like(const Dataset& dataset, const Value& encoding);

}  // namespace cleave
