#pragma once

#include "tabular/encoding.hpp"

#include <cleave/table.hpp>

#include <string>

namespace cleave::tabular {

// A copy has another row's features, whatever its label. Joins the table's groups so that no split divides
// copies, unless they are few or repeat by nature, and counts those that a fixed split does divide.
void keep_copies_together(const std::string& file, const Encoding& encoding, ColumnRules::Duplicates rule,
                          Table& table);

}  // namespace cleave::tabular
