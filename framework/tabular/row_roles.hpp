#pragma once

// The columns that say how rows are split and counted: groups, folds, times and weights.

#include "tabular/labels.hpp"

#include <span>

namespace cleave::tabular {

// Fills them in, for the training file and the test file if there is one. The classes must have been read.
void read_row_roles(std::span<const MatchedSheet> files, const Encoding& encoding, const ColumnRules& rules,
                    Table& table);

}  // namespace cleave::tabular
