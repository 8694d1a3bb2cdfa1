#pragma once

#include "tabular/source.hpp"

#include <optional>
#include <string>

namespace cleave::tabular {

// Appends to each row the cells of the one row of `second` that has its key. In each table that is the column
// `key`, else the row names. Refuses a row that finds no match, or two.
Source joined(Source first, const RawTablePtr& second, const std::optional<std::string>& key);

}  // namespace cleave::tabular
