#pragma once

#include <cleave/value.hpp>

#include <string>
#include <string_view>

namespace cleave {

// The value as JSON on one line. A number that is not finite becomes null.
std::string json_text(const Value& value);

// Throws InputError if the text is not JSON, or nests more deeply than any model does.
Value parse_json(std::string_view text);

}  // namespace cleave
