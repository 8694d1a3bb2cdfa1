#include "config/wording.hpp"

#include "config/values.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cleave::config {
namespace {

std::string range_in_words(const Range& range) {
  const bool has_low = std::isfinite(range.low);
  if (!std::isfinite(range.high)) {
    return has_low ? fmt::format(" {} {}", range.excludes_low ? "above" : "of at least", range.low) : "";
  }
  if (!has_low) return fmt::format(" of at most {}", range.high);
  return range.excludes_low ? fmt::format(" above {} and at most {}", range.low, range.high)
                            : fmt::format(" from {} to {}", range.low, range.high);
}

std::string type_in_words(const Parameter& parameter) {
  const std::string range = range_in_words(parameter.range);
  switch (parameter.type) {
    case Parameter::Type::flag:
      return "true or false";
    case Parameter::Type::integer:
      return "a whole number" + range;
    case Parameter::Type::number:
      return "a number" + range;
    case Parameter::Type::text:
      return "text";
    case Parameter::Type::path:
      return "a path";
    case Parameter::Type::text_list:
      return "text or a list of texts";
    case Parameter::Type::number_list:
      return "a list of numbers" + range;
    case Parameter::Type::matrix:
      return "a list of equally long lists of numbers" + range;
    case Parameter::Type::class_numbers:
      return "a map from each class to a number" + range;
    case Parameter::Type::text_rows:
      return "a list of rows, each a list";
    case Parameter::Type::metric:
      return "a metric of the predicted classes";
    case Parameter::Type::settings:
      return "a map";
    case Parameter::Type::word:
      break;
  }
  return {};
}

}  // namespace

std::string accepted_values(const Parameter& parameter) {
  std::string words = joined(parameter.words, " or ");
  if (parameter.type == Parameter::Type::word) return words;
  return type_in_words(parameter) + (words.empty() ? "" : ", or " + words);
}

std::string joined(std::span<const std::string> words, std::string_view last) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 == words.size() ? last : ", ";
    text += words[i];
  }
  return text;
}

std::string mend(std::string_view typed, std::span<const std::string> known, std::string_view advice) {
  const auto has = [typed](std::string_view part) { return typed.find(part) != std::string_view::npos; };
  if (has("\u00A0")) return "it holds a non-breaking space; type an ordinary one";
  if (has(":") || has("=")) return "write name: value, with a colon and then a space";
  if (has(",")) return "a list goes in square brackets: [a, b]";
  if (decimal_number(typed)) return "a comma ends a value; write a number with a decimal point, as in 0.5";
  const std::string guess = suggestion(typed, known);
  return guess + (guess.empty() ? "" : " ") + std::string(advice);
}

}  // namespace cleave::config
