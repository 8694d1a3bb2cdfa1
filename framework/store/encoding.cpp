#include "store/encoding.hpp"

#include "output/json.hpp"
#include "store/connection.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace cleave::store {
namespace {

// In the order of Result::Status.
constexpr std::array<std::string_view, 6> status_names{"done",          "skipped", "error",
                                                       "out_of_memory", "crashed", "timeout"};

bool is_punctuation(char c) {
  return c == ',' || c == '[' || c == ']' || c == '"' || c == ':' || c == '{' || c == '}';
}

}  // namespace

void append_number(std::string& text, double number) {
  if (std::isnan(number)) {
    text += "null";
  } else if (std::isinf(number)) {
    text += number > 0 ? "9e999" : "-9e999";
  } else {
    std::array<char, 32> digits{};
    const bool whole = std::abs(number) < 1e15 && number == std::trunc(number);
    const auto written = whole ? std::to_chars(digits.begin(), digits.end(), static_cast<Id>(number))
                               : std::to_chars(digits.begin(), digits.end(), number);
    text.append(digits.begin(), written.ptr);
  }
}

std::string numbers_text(std::span<const double> numbers, std::size_t width) {
  const bool nested = width > 0 && !numbers.empty();
  std::string text = nested ? "[[" : "[";
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0) text += nested && i % width == 0 ? "],[" : ",";
    append_number(text, numbers[i]);
  }
  text += nested ? "]]" : "]";
  return text;
}

void read_numbers(std::string_view text, std::vector<double>& numbers, std::size_t width) {
  constexpr std::string_view null = "null";
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next < end;) {
    if (is_punctuation(*next)) {
      ++next;
    } else if (std::string_view(next, end).starts_with(null)) {
      numbers.push_back(no_value);
      next += null.size();
    } else {
      // A number out of range leaves this as it is.
      double number = std::numeric_limits<double>::infinity() * (*next == '-' ? -1 : 1);
      const auto parsed = std::from_chars(next, end, number);
      if (parsed.ptr == next) throw_damaged();
      numbers.push_back(number);
      next = parsed.ptr;
    }
  }
  if (numbers.size() % width != 0) throw_damaged();
}

std::uint32_t read_index(double number, std::size_t first, std::size_t count) {
  if (!(number >= static_cast<double>(first) && number < static_cast<double>(first + count))) throw_damaged();
  return static_cast<std::uint32_t>(number);
}

Value read_value(std::string_view text) {
  try {
    return parse_json(text);
  } catch (const InputError&) {
    throw_damaged();
  }
}

Hash read_hash(std::string_view hex) {
  constexpr std::size_t half = 16;
  if (hex.size() != 2 * half) throw_damaged();
  Hash hash;
  std::from_chars(hex.data(), hex.data() + half, hash.high, 16);
  std::from_chars(hex.data() + half, hex.data() + 2 * half, hash.low, 16);
  return hash;
}

std::size_t read_name(std::string_view name, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw_damaged();
  return static_cast<std::size_t>(found - names.begin());
}

std::string status_text(Result::Status status) {
  return std::string(status_names.at(static_cast<std::size_t>(status)));
}

Result::Status read_status(std::string_view text) {
  return static_cast<Result::Status>(read_name(text, status_names));
}

}  // namespace cleave::store
