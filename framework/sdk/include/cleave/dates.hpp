#pragma once

#include <cleave/dataset.hpp>

#include <optional>
#include <string_view>

namespace cleave {

// A date, a time or both, as days since 1970-01-01 00:00 UTC. A time alone is a fraction of a day.
// `order` matters only to a date such as 01/02/2024, which `detect` does not read.
std::optional<double> parse_date(std::string_view text, ColumnRules::DateOrder order);

bool looks_like_date(std::string_view text);

}  // namespace cleave
