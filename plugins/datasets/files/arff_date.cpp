#include "arff_date.hpp"

#include <cleave/dates.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace cleave::files {
namespace {

bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }
bool is_decimal_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_zone_byte(char byte) {
  return is_letter(byte) || is_decimal_digit(byte) || byte == '+' || byte == '-' || byte == ':';
}

std::string_view take_while(std::string_view& text, bool (*belongs)(char), std::size_t most = SIZE_MAX) {
  std::size_t length = 0;
  while (length < std::min(most, text.size()) && belongs(text[length])) ++length;
  const std::string_view run = text.substr(0, length);
  text.remove_prefix(length);
  return run;
}

struct DateParts {
  int year = 1970;
  std::string month = "01";  // or its name
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  std::string fraction = "0";
  std::string half;  // am or pm
  std::string offset;

  bool set_number(char letter, std::size_t count, std::string_view digits) {
    int number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) return false;
    const int century = count > 2 || digits.size() != 2 ? 0 : number < 69 ? 2000 : 1900;
    if (letter == 'y' || letter == 'Y') year = century + number;
    if (letter == 'M') month = fmt::format("{:02}", number);
    if (letter == 'd') day = number;
    if (letter == 'H' || letter == 'h' || letter == 'K') hour = number;
    if (letter == 'k') hour = number == 24 ? 0 : number;
    if (letter == 'm') minute = number;
    if (letter == 's') second = number;
    if (letter == 'S') fraction = fmt::format("{:0>3}", digits);
    return true;
  }

  bool take(std::string_view& date, char letter, std::size_t count, std::size_t most_digits) {
    if (letter == 'z' || letter == 'Z' || letter == 'X') {
      // Names such as CST stand for several zones, so only an offset counts.
      const std::string_view zone = take_while(date, is_zone_byte);
      offset = zone.substr(std::min(zone.size(), zone.find_first_of("+-")));
      return !zone.empty();
    }
    if (letter != 'E' && letter != 'a' && (letter != 'M' || count < 3))
      return set_number(letter, count, take_while(date, is_decimal_digit, most_digits));
    const std::string_view name = take_while(date, is_letter);
    if (letter != 'E') (letter == 'a' ? half : month) = name;
    return !name.empty();
  }
};

}  // namespace

DatePattern::DatePattern(std::string_view pattern) : text_(pattern) {
  bool quoted = false;
  while (!pattern.empty()) {
    const char first = pattern.front();
    const bool apostrophe = pattern.starts_with("''");
    const bool field = !quoted && is_letter(first);
    const std::size_t count = field ? std::min(pattern.size(), pattern.find_first_not_of(first)) : 0;
    if (first == '\'' && !apostrophe) {
      quoted = !quoted;
    } else {
      pieces_.push_back({first, count});
    }
    pattern.remove_prefix(field ? count : apostrophe ? 2 : 1);
  }
}

bool DatePattern::is_supported() const {
  return std::all_of(pieces_.begin(), pieces_.end(), [](const Piece& piece) {
    return piece.count == 0 || std::string_view("yYMdEaHhKkmsSzZX").find(piece.letter) != std::string::npos;
  });
}

std::optional<std::string> DatePattern::rewritten(std::string_view date) const {
  if (pieces_.empty()) return std::string(date);
  DateParts parts;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Piece& piece = pieces_[i];
    if (piece.count == 0) {
      if (!date.starts_with(piece.letter)) return std::nullopt;
      date.remove_prefix(1);
      continue;
    }
    take_while(date, [](char byte) { return byte == ' '; });
    // The count limits the digits only where no mark ends them, as in yyyyMMdd.
    const bool abuts = i + 1 < pieces_.size() && pieces_[i + 1].count > 0;
    if (!parts.take(date, piece.letter, piece.count, abuts ? piece.count : SIZE_MAX)) return std::nullopt;
  }
  const std::string text =
      fmt::format("{:04}-{}-{:02}T{:02}:{:02}:{:02}.{}{}{}", parts.year, parts.month, parts.day, parts.hour,
                  parts.minute, parts.second, parts.fraction, parts.half, parts.offset);
  const std::optional<double> days = parse_date(text, ColumnRules::DateOrder::detect);
  return days ? std::optional(date_text(*days)) : std::nullopt;
}

}  // namespace cleave::files
