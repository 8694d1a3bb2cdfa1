#pragma once

#include <cleave/dataset.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace cleave {

// A date, a time or both, as days since 1970-01-01 00:00 UTC. A time alone is a fraction of a day.
// `order` matters only to a date such as 01/02/2024, which `detect` does not read.
std::optional<double> parse_date(std::string_view text, ColumnRules::DateOrder order);

bool looks_like_date(std::string_view text);

// Days since 1970-01-01 as parse_date reads them: 2024-01-31, or 2024-01-31T18:30:00. "" past the years 0 to
// 9999.
std::string date_text(double days);

// A fraction of a day, as in 18:30:00 or 18:30:00.250.
std::string time_text(double fraction);

}  // namespace cleave
