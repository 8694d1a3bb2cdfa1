// SPSS and Stata files, through ReadStat.

#include "readers.hpp"

#include "survey.hpp"

#include <cleave/dates.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <map>
#include <set>

namespace cleave::readers {
namespace {

// The length of a unit of time, and the day from which such units count.
struct Calendar {
  double first_day = 0;  // since 1970
  double units_in_day = 0;
  int units_in_year = 0;  // for Stata's weeks, months, quarters and half years instead

  double days(double units) const {
    if (units_in_year == 0) return first_day + units / units_in_day;
    const double years = std::floor(units / units_in_year);
    if (std::abs(years) > 10'000) return missing_cell;
    const auto part = static_cast<int>(units - years * units_in_year);
    const bool weeks = units_in_year == 52;
    const std::chrono::sys_days start =
        std::chrono::year(1960 + static_cast<int>(years)) / (weeks ? 1 : 1 + part * 12 / units_in_year) / 1;
    return static_cast<double>(start.time_since_epoch().count()) + (weeks ? 7 * part : 0);
  }
};

// By the format in which a variable is shown, such as %td or ADATE10.
std::optional<Calendar> calendar_of(std::string shown_as) {
  constexpr double stata_epoch = -3653;    // 1960-01-01
  constexpr double spss_epoch = -141'428;  // 1582-10-14
  std::erase(shown_as, '-');
  const std::string code = folded(shown_as.substr(0, 3));
  if (code == "%td" || code.starts_with("%d")) return Calendar{stata_epoch, 1};
  if (code == "%tc") return Calendar{stata_epoch, 86'400'000};
  const std::map<std::string, int> units_in_year{{"%tw", 52}, {"%tm", 12}, {"%tq", 4}, {"%th", 2}};
  if (units_in_year.contains(code)) return Calendar{.units_in_year = units_in_year.at(code)};
  const std::string name = shown_as.substr(0, shown_as.find_first_of("0123456789"));
  const bool spss_date =
      name.ends_with("DATE") || name.ends_with("YR") || name == "DATETIME" || name == "YMDHMS";
  return spss_date ? std::optional(Calendar{spss_epoch, 86'400}) : std::nullopt;
}

void write_dates(Survey& survey, std::size_t column, const Calendar& calendar) {
  RawTable& table = survey.table;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    double& cell = table.buffer.row(row)[column];
    if (std::isnan(cell)) continue;
    const std::string date = date_text(calendar.days(cell));
    cell = table.words.front().cell(date.empty() ? fmt::format("{}", cell) : date);
  }
  table.columns[column].declared = RawColumn::Declared::date;
  table.columns[column].has_words = true;
}

struct LabelCounts {
  std::size_t with = 0;
  std::size_t without = 0;
};

LabelCounts count_labelled(const RawTable& table, std::size_t column, const ValueLabels& labels) {
  LabelCounts counts;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double cell = table.buffer.row(row)[column];
    if (is_filled(cell)) ++(labels.contains(label_key(cell)) ? counts.with : counts.without);
  }
  return counts;
}

void write_labels(RawTable& table, std::size_t column, const ValueLabels& labels) {
  Words& words = table.words.front();
  std::multiset<std::string_view> texts;
  for (const auto& entry : labels) texts.insert(entry.second);
  std::unordered_map<std::uint64_t, double> cells;
  for (const auto& [key, text] : labels) {
    const auto code = std::bit_cast<double>(key);
    // Two codes with one label stay two values.
    const bool shared = std::next(texts.lower_bound(text)) != texts.upper_bound(text);
    const std::string spelled = Words::is_word(code) ? words.word(code) : fmt::format("{}", code);
    cells[key] = words.cell(shared ? fmt::format("{} ({})", text, spelled) : text);
  }
  for (std::size_t row = 0; row < table.rows(); ++row) {
    double& cell = table.buffer.row(row)[column];
    if (const auto found = cells.find(label_key(cell)); found != cells.end()) cell = found->second;
  }
  table.columns[column].declared = RawColumn::Declared::text;
  table.columns[column].has_words = true;
}

// A variable whose values all have labels is text. One with a few, as at the ends of a scale, stays numeric.
// A further file follows the training file, since its few rows may show other values.
void apply_value_labels(Survey& survey, const StatisticsRequest& request) {
  RawTable& table = survey.table;
  const Value* known = request.dialect.is_map() ? request.dialect.find("coded") : nullptr;
  std::set<std::string> coded;
  if (known != nullptr) {
    for (std::string& name : known->texts()) coded.insert(std::move(name));
  }
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    const std::string& name = table.columns[j].name;
    const auto labels = survey.label_sets.find(survey.variables[j].label_set);
    if (labels == survey.label_sets.end() || coded.contains(name)) continue;
    const LabelCounts counts = count_labelled(table, j, labels->second);
    if (known != nullptr ? counts.with > 0
                         : request.uses_value_labels && counts.with > 0 && counts.without == 0) {
      write_labels(table, j, labels->second);
      continue;
    }
    coded.insert(name);
    if (counts.with == 0 || !request.uses_value_labels) continue;
    table.notes.push_back(
        fmt::format("column {} is read by its codes, since only some of them have labels", shown(name)));
  }
  table.dialect = Value::Map{{"coded", list_value(std::vector(coded.begin(), coded.end()))}};
}

RawTable read_statistics(const Input& input, const StatisticsRequest& request) {
  Survey survey = read_survey(input, request);
  apply_value_labels(survey, request);
  for (std::size_t j = 0; j < survey.variables.size(); ++j) {
    const std::optional<Calendar> calendar = calendar_of(survey.variables[j].shown_as);
    if (calendar && !survey.table.columns[j].has_words) write_dates(survey, j, *calendar);
  }
  return std::move(survey.table);
}

}  // namespace
}  // namespace cleave::readers

const cleave::readers::StatisticsReader cleave_statistics_reader = cleave::readers::read_statistics;
