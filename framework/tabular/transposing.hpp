#pragma once

// Files with a row for each feature and a column for each sample.

#include "tabular/source.hpp"

#include <span>
#include <string>

namespace cleave::tabular {

// The first column gives the features' names, and the header becomes a first column called `row_names`.
// Leaves out columns that `drop` names, and those that only describe the features.
Source transposed(const RawTablePtr& table, const std::string& row_names, std::span<const std::string> drop);

// More rows than columns, a different name in front of each, and numbers of one kind behind it.
bool looks_transposed(const RawTable& table);

}  // namespace cleave::tabular
