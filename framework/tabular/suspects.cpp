#include "tabular/suspects.hpp"

#include "tabular/column_names.hpp"

#include <cleave/dates.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

namespace cleave::tabular {
namespace {

struct Disguise {
  std::string around;  // the text before and after the number, without signs and brackets
  bool fractional = false;
};

std::optional<Disguise> disguise_of(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t first = text.find_first_of(digits);
  if (first == std::string_view::npos) return std::nullopt;
  const std::string_view before = text.substr(0, first);
  if (std::any_of(before.begin(), before.end(), [](unsigned char c) { return std::isalpha(c) != 0; })) {
    return std::nullopt;
  }
  const std::size_t last = text.find_last_not_of("., ", text.find_first_not_of("0123456789., ", first) - 1);
  const std::string_view number = text.substr(first, last + 1 - first);
  if (!parse_number(number, DecimalMark::point) && !parse_number(number, DecimalMark::comma))
    return std::nullopt;
  Disguise disguise{std::string(before).append(text.substr(last + 1)),
                    number.find_first_of(".,") != std::string_view::npos};
  std::erase_if(disguise.around,
                [](char c) { return std::string_view("()+- ").find(c) != std::string_view::npos; });
  return disguise;
}

}  // namespace

bool is_mostly_dates(const Levels& column) {
  std::size_t dates = 0;
  for (const Level& level : column.levels) dates += looks_like_date(level.text) ? level.rows : 0;
  return 2 * dates > column.codes.size() - column.missing();
}

bool holds_date_numbers(const Sheet& sheet, std::size_t column) {
  constexpr double least_serial = 10000;  // in 1927
  if (!is_date_name(sheet.names()[column])) return false;
  const std::vector<double> cells = sheet.cells(column);
  return std::any_of(cells.begin(), cells.end(), [](double cell) { return cell >= least_serial; }) &&
         std::none_of(cells.begin(), cells.end(), [](double cell) { return cell < least_serial; });
}

bool is_printed_object(std::string_view text) {
  const auto starts = [&](std::string_view prefix) { return text.starts_with(prefix); };
  constexpr std::array prefixes{"np.float",  "np.int",  "np.uint", "numpy.float",
                                "numpy.int", "tensor(", "array(",  "Decimal("};
  return text.ends_with(')') && std::any_of(prefixes.begin(), prefixes.end(), starts);
}

const Level* find_disguised_number(const Levels& column) {
  const Level* printed = nullptr;
  for (const Level& level : column.levels) {
    if (is_printed_object(level.text) && (printed == nullptr || level.first_row < printed->first_row))
      printed = &level;
  }
  if (printed != nullptr) return printed;
  // A few whole numbers with a word, such as "36 months" and "60 months", are fair categories.
  constexpr std::size_t most_categories = 12;
  constexpr std::size_t most_disguises = 3;
  std::set<std::string> disguises;
  const Level* example = nullptr;
  std::size_t rows = 0;
  bool fractional = false;
  for (const Level& level : column.levels) {
    std::optional<Disguise> disguise = disguise_of(level.text);
    if (!disguise) continue;
    disguises.insert(std::move(disguise->around));
    if (disguises.size() > most_disguises) return nullptr;
    rows += level.rows;
    fractional = fractional || disguise->fractional;
    if (!parse_number(level.text) && (example == nullptr || level.first_row < example->first_row))
      example = &level;
  }
  const bool mostly = 2 * rows > column.codes.size() - column.missing();
  return mostly && (fractional || column.levels.size() > most_categories) ? example : nullptr;
}

}  // namespace cleave::tabular
