#pragma once

#include "tabular/column.hpp"

#include <functional>

namespace cleave::tabular {

// Whether a word in a column is known to be a value, from the config or the training data.
using Vouches = std::function<bool(std::size_t column, const std::string& word)>;

// The number of rows above the table's summaries, such as Total, Mean and SD, or its credits. With `may_ask`,
// refuses a last row that could as well be a summary as the only row of its class.
std::size_t rows_above_footer(const RawTablePtr& table, const Vouches& is_value, bool may_ask);

}  // namespace cleave::tabular
