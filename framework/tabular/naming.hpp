#pragma once

// Finding columns: those a config names, and those of the training file in another file.

#include "tabular/encoding.hpp"
#include "tabular/sheet.hpp"

#include <optional>
#include <vector>

namespace cleave::tabular {

// What the config says about one column.
struct Wish {
  std::optional<Role> role{};  // `words`, or one that gives no features
  bool keep = false;
  bool categorical = false;
};

// One wish for each column, with the default label chosen if the config names none.
std::vector<Wish> resolve_rules(const Sheet& sheet, const ColumnRules& rules);

// The column that a parameter names by its header or its number.
std::size_t find_column(const Sheet& sheet, const std::string& name, const char* parameter);

// For each column of the training file, its place in another file.
using Sources = std::vector<std::optional<std::size_t>>;

// Otherwise columns are matched by position.
bool matches_by_name(const Sheet& sheet, const Encoding& encoding);

// Refuses rows to predict that match by position only thanks to row numbers in front of their columns.
void refuse_leading_counter(const Sheet& sheet, const Encoding& encoding);

// Refuses a file that lacks a column from which features come.
Sources match_columns(const Sheet& sheet, const Encoding& encoding);

}  // namespace cleave::tabular
