#include "tabular/calendar.hpp"

#include <cleave/dates.hpp>

#include <fmt/core.h>

namespace cleave::tabular {

ColumnRules::DateOrder settle_date_order(const Column& column, const Levels& dates,
                                         ColumnRules::DateOrder given) {
  using enum ColumnRules::DateOrder;
  if (given != detect) return given;
  const Level* ambiguous = nullptr;
  for (const Level& level : dates.levels) {
    const bool as_day_first = parse_date(level.text, day_first).has_value();
    const bool as_month_first = parse_date(level.text, month_first).has_value();
    if (as_day_first != as_month_first) return as_day_first ? day_first : month_first;
    if (as_day_first && !parse_date(level.text, detect)) ambiguous = &level;
  }
  if (ambiguous == nullptr) return detect;
  column.refuse(ambiguous->first_row,
                fmt::format("has {}, and no date shows whether the day or the month comes first",
                            shown(ambiguous->text)),
                "set `date_order` to day_first or month_first");
}

std::vector<double> level_days(const Column& column, const Levels& found, ColumnRules::DateOrder order) {
  std::vector<double> days;
  for (const Level& level : found.levels) {
    const std::optional<double> day = parse_date(level.text, order);
    if (!day) {
      column.refuse(level.first_row,
                    fmt::format("holds dates, but {} is not one, or not in their order", shown(level.text)),
                    "write it as the others are written, or as in 2024-01-31");
    }
    days.push_back(*day);
  }
  days.push_back(missing_cell);
  return days;
}

}  // namespace cleave::tabular
