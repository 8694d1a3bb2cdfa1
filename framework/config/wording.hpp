#pragma once

// The phrases of messages about a config.

#include <cleave/parameters.hpp>

#include <span>
#include <string>
#include <string_view>

namespace cleave::config {

// What a parameter accepts, in words: "a number from 0 to 1, or auto".
std::string accepted_values(const Parameter& parameter);

// "a, b or c", with `last` as " or ".
std::string joined(std::span<const std::string> words, std::string_view last);

// How to mend a word that is not among those known, followed by `advice`.
std::string mend(std::string_view typed, std::span<const std::string> known, std::string_view advice);

}  // namespace cleave::config
