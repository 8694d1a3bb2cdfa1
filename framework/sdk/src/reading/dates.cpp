#include <cleave/dates.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <string>

namespace cleave {
namespace {

using DateOrder = ColumnRules::DateOrder;

constexpr std::string_view decimal_digits = "0123456789";

// Reads lower-case text from the front.
struct DateScanner {
  std::string_view rest;

  bool take(std::string_view word) {
    if (!rest.starts_with(word)) return false;
    rest.remove_prefix(word.size());
    return true;
  }

  std::string_view take_run(std::string_view letters) {
    const std::string_view run = rest.substr(0, rest.find_first_not_of(letters));
    rest.remove_prefix(run.size());
    return run;
  }

  // The index of the name that comes next, whole or cut to three letters or more.
  template <std::size_t count>
  std::optional<int> take_name(const std::array<std::string_view, count>& names) {
    const std::string_view word = rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    for (std::size_t i = 0; i < count && word.size() >= 3; ++i) {
      if (names[i].starts_with(word) && take(word)) return static_cast<int>(i);
    }
    return std::nullopt;
  }

  bool at_time() const {
    const std::size_t digits = rest.find_first_not_of(decimal_digits);
    return (digits == 1 || digits == 2) && rest[digits] == ':';
  }
};

int whole_number(std::string_view digits) {
  int number = 0;
  for (const char digit : digits) number = 10 * number + (digit - '0');
  return number;
}

struct DateField {
  int value = 0;
  std::size_t digits = 0;  // 0 for a month's name
};

std::optional<DateField> take_date_field(DateScanner& text) {
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  if (const std::optional<int> month = text.take_name(months)) return DateField{*month + 1, 0};
  const std::string_view digits = text.take_run(decimal_digits);
  if (digits.empty() || digits.size() == 3 || digits.size() > 4) return std::nullopt;
  for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) text.take(ordinal);
  return DateField{whole_number(digits), digits.size()};
}

std::optional<double> days_since_epoch(DateField year, DateField month, DateField day) {
  if (year.digits < 2 || month.digits > 2 || day.digits == 0 || day.digits > 2) return std::nullopt;
  if (year.digits == 2) year.value += year.value < 69 ? 2000 : 1900;
  const std::chrono::year_month_day date = std::chrono::year(year.value) / month.value / day.value;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

std::optional<double> take_day(DateScanner& text, DateOrder order) {
  constexpr std::string_view marks = "-/., ";
  constexpr DateField first_day{1, 1};
  const std::optional<DateField> a = take_date_field(text);
  const std::string_view mark = text.take_run(marks);
  const std::optional<DateField> b = take_date_field(text);
  if (!a || !b) return std::nullopt;
  if (text.rest.empty()) {
    if (a->digits == 0 && b->digits == 4) return days_since_epoch(*b, *a, first_day);
    return a->digits == 4 && b->digits != 1 && mark == "-" ? days_since_epoch(*a, *b, first_day)
                                                           : std::nullopt;
  }
  const std::string_view second_mark = text.take_run(marks);
  const std::optional<DateField> c = take_date_field(text);
  if (!c) return std::nullopt;
  const bool named = a->digits == 0 || b->digits == 0;
  if (!named && (mark != second_mark || mark.starts_with(',') || mark == " ")) return std::nullopt;
  if (a->digits == 4) return days_since_epoch(*a, *b, *c);
  if (!named && order == DateOrder::detect) return std::nullopt;
  const bool month_first = named ? a->digits == 0 : order == DateOrder::month_first;
  return month_first ? days_since_epoch(*c, *a, *b) : days_since_epoch(*c, *b, *a);
}

std::optional<int> take_sixtieths(DateScanner& text) {
  const std::string_view digits = text.take_run(decimal_digits);
  return digits.size() == 2 && digits <= "60" ? std::optional(whole_number(digits)) : std::nullopt;
}

// In seconds east of UTC.
std::optional<int> take_zone(DateScanner& text) {
  text.take_run(" ");
  for (const std::string_view name : {"z", "utc", "gmt"}) text.take(name);
  const bool west = text.take("-");
  if (!west && !text.take("+")) return 0;
  std::string digits(text.take_run(decimal_digits));
  if (text.take(":")) digits += text.take_run(decimal_digits);
  if (digits.size() == 2) digits += "00";
  if (digits.size() != 4) return std::nullopt;
  const int hours_and_minutes = whole_number(digits);
  return (west ? -60 : 60) * (hours_and_minutes / 100 * 60 + hours_and_minutes % 100);
}

// In seconds after midnight UTC.
std::optional<double> take_time(DateScanner& text) {
  if (!text.at_time()) return std::nullopt;
  int hour = whole_number(text.take_run(decimal_digits));
  text.take(":");
  const std::optional<int> minute = take_sixtieths(text);
  const std::optional<int> second = text.take(":") ? take_sixtieths(text) : 0;
  const double fraction =
      text.take(".") ? parse_number("0." + std::string(text.take_run(decimal_digits))).value_or(0) : 0;
  text.take_run(" ");
  if (text.take("am")) hour %= 12;
  if (text.take("pm")) hour = hour % 12 + 12;
  const std::optional<int> zone = take_zone(text);
  if (hour > 24 || !minute || !second || !zone) return std::nullopt;
  return hour * 3600 + *minute * 60 + *second - *zone + fraction;
}

constexpr double milliseconds_in_day = 86'400'000;

}  // namespace

std::optional<double> parse_date(std::string_view text, DateOrder order) {
  constexpr std::size_t longest = 60;
  constexpr double seconds_in_day = 86400;
  constexpr std::array<std::string_view, 7> weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                     "friday", "saturday", "sunday"};
  if (text.size() > longest || text.find_first_of(decimal_digits) == std::string_view::npos)
    return std::nullopt;
  const std::string lower = folded(text);
  DateScanner scanner{lower};
  if (scanner.take_name(weekdays)) scanner.take_run(", ");
  const std::optional<double> day = scanner.at_time() ? 0 : take_day(scanner, order);
  scanner.take_run("t, ");
  const std::optional<double> seconds = scanner.rest.empty() ? 0 : take_time(scanner);
  if (!day || !seconds || !scanner.rest.empty()) return std::nullopt;
  return (*day * seconds_in_day + *seconds) / seconds_in_day;
}

std::string date_text(double days) {
  const bool in_range = days >= -719'528 && days < 2'932'897;
  if (!in_range) return "";
  // Rounded first, since a sum of fractions may fall just short of midnight.
  days = std::round(days * milliseconds_in_day) / milliseconds_in_day;
  const double day = std::floor(days);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(static_cast<int>(day)))};
  return fmt::format("{:04}-{:02}-{:02}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     days == day ? "" : "T" + time_text(days - day));
}

std::string time_text(double fraction) {
  const long milliseconds = std::lround(fraction * milliseconds_in_day);
  const long seconds = milliseconds / 1000;
  return fmt::format("{:02}:{:02}:{:02}{}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                     milliseconds % 1000 == 0 ? "" : fmt::format(".{:03}", milliseconds % 1000));
}

bool looks_like_date(std::string_view text) {
  return parse_date(text, DateOrder::day_first) || parse_date(text, DateOrder::month_first);
}

}  // namespace cleave
