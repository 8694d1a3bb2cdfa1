#pragma once

#include "modelling/saved_model.hpp"

#include <cleave/expression.hpp>

#include <string>
#include <vector>

namespace cleave::sql {

// How one column of the table `data` becomes a number: itself, a count of days, or its value's place.
struct Input {
  std::string sql;
  bool may_be_null = false;
  std::string obstacle{};  // why it cannot be written, if so
};

// A model's features, as formulas of such inputs.
struct Columns {
  std::vector<Input> inputs;
  Expressions features;
};

// Reads the columns as `cleave predict` does.
Columns columns_of(const SavedModel& saved);

// A column of the table `data`. Unqualified, SQLite would take the name of one that is absent for text.
std::string data_column(const std::string& name);

}  // namespace cleave::sql
