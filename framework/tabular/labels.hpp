#pragma once

// The column of classes.

#include "tabular/naming.hpp"
#include "tabular/sheet.hpp"

#include <cleave/table.hpp>

#include <optional>
#include <span>

namespace cleave::tabular {

// A file with the places of the training file's columns in it.
struct MatchedSheet {
  Sheet sheet;
  Sources sources;

  // The column with a role that gives no features, be it in the table or beside it.
  std::optional<Column> describing(Role role, const Encoding& encoding) const;
};

// These take the training file, followed by the test file if there is one.

// Fills in the table's classes, labels and row numbers, and leaves out the rows that have no label.
// `is_categorical` lifts the refusal of a label with very many values.
void read_classes(std::span<MatchedSheet> files, const Encoding& encoding, const ColumnRules& rules,
                  bool is_categorical, Table& table);

// Fills in the table's costs, once its classes are known. Refuses a cost for a class that it does not have.
void read_costs(const MatchedSheet& file, const Encoding& encoding, const ColumnRules& rules, Table& table);

// Each row's class among those of the training data, or no_class; nothing if the file has no labels.
// Refuses a column that only its position makes the label, if it hardly holds those classes.
std::vector<ClassId> read_known_labels(const MatchedSheet& file, const Encoding& encoding,
                                       std::vector<std::string>& notes);

}  // namespace cleave::tabular
