#pragma once

#include <cleave/value.hpp>

#include <string>

namespace cleave {

// The value as JSON on one line. A number that is not finite becomes null.
std::string json_text(const Value& value);

}  // namespace cleave
