#include "modelling/sql_text.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

namespace cleave::sql {
namespace {

std::string enclosed(std::string_view content, char quote) {
  std::string result(1, quote);
  for (const char letter : content) {
    if (letter == '\0') throw InputError("a name or a value holds a NUL byte");
    result.append(letter == quote ? 2 : 1, letter);
  }
  return result + quote;
}

}  // namespace

std::string identifier(std::string_view name) { return enclosed(name, '"'); }
std::string text(std::string_view value) { return enclosed(value, '\''); }

std::string number(double value) {
  const std::string digits = fmt::format("{}", value + 0.0);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace cleave::sql
