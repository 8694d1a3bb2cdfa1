#pragma once

// Names, values and numbers as standard SQL.

#include <string>
#include <string_view>

namespace cleave::sql {

// Users' text stays text. Each throws InputError for a NUL byte, which SQL cannot hold.
std::string identifier(std::string_view name);
std::string text(std::string_view value);

// With all its digits, and never an integer, whose division would round.
std::string number(double value);

}  // namespace cleave::sql
