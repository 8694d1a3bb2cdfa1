#pragma once

#include <cleave/value.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace cleave {

inline constexpr std::size_t most_json_bytes = (std::size_t{1} << 32U) - 1;  // that parse_json takes

// The value as JSON on one line. A number that is not finite becomes null, and a byte that is not UTF-8
// becomes U+FFFD.
std::string json_text(const Value& value);
void append_json(std::string& json, const Value& value);

// Throws InputError if the text is not JSON, or nests more deeply than any model does.
Value parse_json(std::string_view text);

}  // namespace cleave
