#include "config/syntax.hpp"

#include <cleave/cells.hpp>

#include <fmt/core.h>

#include <charconv>

namespace cleave::config {
namespace {

constexpr std::size_t escape_size = 6;

// The number in a leading \uXXXX, or 0.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= escape_size && text.starts_with("\\u")) {
    std::from_chars(text.data() + 2, text.data() + escape_size, unit, 16);
  }
  return unit;
}

}  // namespace

std::string with_surrogates_joined(const std::string& text) {
  if (!trimmed(text).starts_with('{')) return text;
  std::string joined_text;
  for (std::string_view rest = text; !rest.empty();) {
    const unsigned high = escaped_unit(rest) - 0xD800;
    const unsigned low = high < 0x400 ? escaped_unit(rest.substr(escape_size)) - 0xDC00 : high;
    if (low < 0x400) {
      joined_text += fmt::format("\\U{:08X}", 0x10000 + (high << 10U) + low);
      rest.remove_prefix(2 * escape_size);
    } else {
      const std::string_view piece = rest.substr(0, rest.front() == '\\' ? 2 : 1);
      joined_text += piece;
      rest.remove_prefix(piece.size());
    }
  }
  return joined_text;
}

std::string_view syntax_remedy(std::string_view message, std::string_view text, std::size_t position) {
  const auto has = [](std::string_view whole, std::string_view part) {
    return whole.find(part) != std::string_view::npos;
  };
  const std::string_view line = text.substr(text.substr(0, position).rfind('\n') + 1);
  if (has(line.substr(0, line.find_first_not_of(" \t")), "\t")) return "indent with spaces, not tabs";
  if (has(text, "```")) return "remove the ``` lines, which belong to Markdown";
  if (has(text, "\u00A0")) return "the file has non-breaking spaces; replace them with ordinary ones";
  if (text.starts_with("//") || has(text, "\n//") || has(text, " //"))
    return "a comment starts with #, not //";
  if (has(message, "EOF in scalar")) return "a quote is opened and never closed";
  if (has(message, "flow")) return "here or above, a [ or { lacks its partner, or a comma is missing";
  if (has(message, "escape") || has(message, "hex")) return "put text with backslashes in single quotes";
  if (has(message, "anchor is not defined")) return "mark it with &name before using *name";
  return "check the indentation here and above, and put quotes around text that has punctuation, such as '?'";
}

}  // namespace cleave::config
