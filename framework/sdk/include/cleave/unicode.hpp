#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cleave {

bool is_ascii(std::string_view text);

// The offset of the first byte that is not UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);

// Accents joined to their letters (NFC), so that texts that look the same are the same.
std::string composed(std::string_view text);

// uchardet's best guess, or "" if it has none.
std::string detect_encoding(std::string_view bytes);

// Refuses bytes that are not valid in the encoding.
std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& file);

}  // namespace cleave
