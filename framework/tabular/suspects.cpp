#include "tabular/suspects.hpp"

#include <cleave/dates.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace cleave::tabular {
namespace {

// Rows without a label are gone, and the counter may or may not have counted them.
bool continues_count(const Sheet& sheet, double first, std::size_t row, double cell) {
  return cell == first + static_cast<double>(row) || cell == first + (sheet.raw_row(row) - sheet.raw_row(0));
}

std::vector<double> row_cells(const Sheet& sheet, std::size_t row) {
  std::vector<double> cells(sheet.raw().columns.size());
  const RowId raw_row = sheet.raw_row(row);
  sheet.raw().cells.gather({&raw_row, 1}, cells.data());
  return cells;
}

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

// The log of the chance that rows with independent labels would leave every value with one class.
double log_chance_of_purity(const Levels& column, const std::vector<double>& class_shares) {
  std::map<std::size_t, std::size_t> values_by_rows;
  for (const Level& level : column.levels) ++values_by_rows[level.rows];
  double log_chance = 0;
  for (const auto& [rows, values] : values_by_rows) {
    double chance = 0;
    for (const double share : class_shares) chance += std::pow(share, static_cast<double>(rows));
    log_chance += static_cast<double>(values) * std::log(chance);
  }
  return log_chance;
}

}  // namespace

std::vector<std::pair<std::size_t, double>> find_counters(const Sheet& sheet) {
  std::vector<std::pair<std::size_t, double>> counters;
  if (sheet.rows() < least_rows_for_identifiers) return counters;
  const std::vector<double> firsts = row_cells(sheet, 0);
  for (std::size_t j = 0; j < sheet.width(); ++j) {
    if (firsts[j] == std::floor(firsts[j]) && std::abs(firsts[j]) < 0x1p52)
      counters.emplace_back(j, firsts[j]);
  }
  // The first rows rule out nearly every column, which saves reading it.
  for (std::size_t row = 1; row < least_rows_for_identifiers && !counters.empty(); ++row) {
    const std::vector<double> cells = row_cells(sheet, row);
    std::erase_if(counters,
                  [&](const auto& c) { return !continues_count(sheet, c.second, row, cells[c.first]); });
  }
  std::erase_if(counters, [&](const auto& counter) {
    const std::vector<double> cells = sheet.cells(counter.first);
    std::size_t row = 0;
    while (row < cells.size() && continues_count(sheet, counter.second, row, cells[row])) ++row;
    return row < cells.size();
  });
  return counters;
}

bool is_text_identifier(const Levels& column) {
  if (column.codes.size() < least_rows_for_identifiers) return false;
  // Gaps do not excuse a column, unless they leave too few rows to tell.
  const std::size_t filled = column.codes.size() - column.missing();
  return 10 * column.levels.size() > 9 * std::max(filled, least_rows_for_identifiers);
}

bool is_mostly_dates(const Levels& column) {
  std::size_t dates = 0;
  for (const Level& level : column.levels) dates += looks_like_date(level.text) ? level.rows : 0;
  return 2 * dates > column.codes.size() - column.missing();
}

bool holds_date_numbers(const Sheet& sheet, std::size_t column) {
  constexpr double least_serial = 10000;  // in 1927
  const std::string& name = sheet.names()[column];
  std::string words = " ";
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto letter = static_cast<unsigned char>(name[i]);
    if (i > 0 && std::isupper(letter) != 0 && std::islower(static_cast<unsigned char>(name[i - 1])) != 0)
      words += ' ';
    words += std::isalpha(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
  }
  words += ' ';
  const auto has = [&](const char* word) { return words.find(word) != std::string::npos; };
  if (!has(" date ") && !has(" datetime ") && !has(" timestamp ")) return false;
  const std::vector<double> cells = sheet.cells(column);
  return std::any_of(cells.begin(), cells.end(), [](double cell) { return cell >= least_serial; }) &&
         std::none_of(cells.begin(), cells.end(), [](double cell) { return cell < least_serial; });
}

const Level* find_disguised_number(const Levels& column) {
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

bool names_subjects(const Levels& column, std::span<const ClassId> labels) {
  constexpr std::size_t least_subjects = 6;
  const auto repeated = static_cast<std::size_t>(std::count_if(
      column.levels.begin(), column.levels.end(), [](const Level& level) { return level.rows > 1; }));
  if (repeated < least_subjects) return false;
  std::vector<ClassId> class_of(column.levels.size(), no_class);
  std::vector<double> shares(static_cast<std::size_t>(*std::max_element(labels.begin(), labels.end())) + 1);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    shares[static_cast<std::size_t>(labels[row])] += 1 / static_cast<double>(labels.size());
    if (column.codes[row] == no_level) continue;
    const ClassId earlier = std::exchange(class_of[column.codes[row]], labels[row]);
    if (earlier != no_class && earlier != labels[row]) return false;
  }
  return log_chance_of_purity(column, shares) < std::log(0.01);
}

}  // namespace cleave::tabular
