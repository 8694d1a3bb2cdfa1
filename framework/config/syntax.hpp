#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cleave::config {

// JSON escapes a character beyond U+FFFF as two halves, which yaml-cpp refuses. In a text that is JSON,
// each such pair becomes YAML's own escape.
std::string with_surrogates_joined(const std::string& text);

// What most likely mends the error that yaml-cpp reports at `position`.
std::string_view syntax_remedy(std::string_view message, std::string_view text, std::size_t position);

}  // namespace cleave::config
