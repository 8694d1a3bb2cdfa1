#include "tabular/row_roles.hpp"

#include "tabular/calendar.hpp"
#include "tabular/codes.hpp"
#include "tabular/suspects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::tabular {
namespace {

constexpr std::string_view fill_it_in = "fill it in, or delete the row";

// The rows of a test file without the column are one more level.
Factor read_factor(std::span<const MatchedSheet> files, const Encoding& encoding, Role role) {
  std::vector<Column> columns;
  std::vector<RowId> kept;
  std::size_t raw_rows = 0;
  for (const MatchedSheet& file : files) {
    const std::optional<Column> column = file.describing(role, encoding);
    if (!column) break;
    columns.push_back(*column);
    for (std::size_t row = 0; row < file.sheet.rows(); ++row)
      kept.push_back(static_cast<RowId>(raw_rows + file.sheet.raw_row(row)));
    raw_rows += column->table->rows();
  }
  if (columns.empty()) return {};
  // Subjects 01 and 1 stay one, for the reason below.
  Levels values =
      read_names(columns, Padding::ignored, kept.size() < raw_rows ? kept : std::span<const RowId>());
  const auto gap = std::find(values.codes.begin(), values.codes.end(), no_level);
  if (gap != values.codes.end()) {
    refuse_stacked(columns, kept[static_cast<std::size_t>(gap - values.codes.begin())],
                   fmt::format("gives each row's {}, but this cell is missing", role_name(role)),
                   std::string(fill_it_in) + missing_mark_hint(*columns.front().table));
  }
  // A subject typed in two ways is still one subject, and taking two for one leaks nothing.
  if (!values.numeric && (encoding.accept_lookalikes || role == Role::fold)) merge_lookalikes(values);
  Factor factor{values.texts(), std::move(values.codes)};
  if (columns.size() < files.size()) {
    factor.codes.resize(factor.codes.size() + files.back().sheet.rows(),
                        static_cast<std::uint32_t>(factor.levels.size()));
    factor.levels.emplace_back("(test)");
  }
  return factor;
}

// Some tools mark the rows that are only ever trained on with -1, and people write "train".
void find_untested_fold(Table& table) {
  for (std::uint32_t level = 0; level < table.folds.levels.size(); ++level) {
    const std::string name = folded(table.folds.levels[level]);
    if (name == "-1" || name == "train" || name == "training") table.untested_fold = level;
  }
}

// A column's cells in the rows in use. Refuses one that is not a finite number, or is below `least`.
std::vector<double> read_numbers(const Sheet& sheet, const Column& column, std::vector<double> cells,
                                 Role role, double least) {
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    const double cell = cells[row] = cells[sheet.raw_row(row)];
    if (std::isfinite(cell) && cell >= least) continue;
    const bool missing = std::isnan(cell) && !column.is_word(cell);
    column.refuse(sheet.raw_row(row),
                  fmt::format("gives each row's {}, but this cell is {}", role_name(role),
                              missing                ? "missing"
                              : column.is_word(cell) ? shown(column.word(cell))
                                                     : number_text(cell)),
                  missing                ? fill_it_in
                  : role == Role::weight ? "give a number of 0 or more"
                                         : "give a number or a date");
  }
  cells.resize(sheet.rows());
  return cells;
}

// Each cell of a column of dates as days since 1970. Any other column is given as it is.
std::vector<double> time_cells(const Sheet& sheet, const Column& column, ColumnRules::DateOrder& order) {
  std::vector<double> cells = column.cells();
  if (!column.raw().has_words) return cells;
  Levels dates = read_levels({&column, 1}, Spelling::unless_numeric);
  if (!sheet.has_all_rows()) keep_rows(dates, sheet.raw_rows());
  std::vector<double> days;
  if (dates.numeric) {
    for (const Level& level : dates.levels) days.push_back(parse_number(level.text).value_or(missing_cell));
  } else if (is_mostly_dates(dates)) {
    order = settle_date_order(column, dates, order);
    days = level_days(column, dates, order);
  } else {
    return cells;
  }
  for (std::size_t row = 0; row < sheet.rows(); ++row)
    cells[sheet.raw_row(row)] = dates.codes[row] == no_level ? missing_cell : days[dates.codes[row]];
  return cells;
}

void read_times(std::span<const MatchedSheet> files, const Encoding& encoding, ColumnRules::DateOrder order,
                Table& table) {
  for (const MatchedSheet& file : files) {
    const std::optional<Column> column = file.describing(Role::time, encoding);
    if (!column) break;
    const std::vector<double> times =
        read_numbers(file.sheet, *column, time_cells(file.sheet, *column, order), Role::time, -HUGE_VAL);
    table.times.insert(table.times.end(), times.begin(), times.end());
  }
  if (table.times.empty()) return;
  // A test file without times comes after all the training rows.
  const double last = *std::max_element(table.times.begin(), table.times.end());
  table.times.resize(table.rows(), std::nextafter(last, HUGE_VAL));
}

void refuse_weightless_class(const Column& column, const Table& table) {
  std::vector<bool> has_row(table.classes.size());
  std::vector<bool> has_weight(table.classes.size());
  for (std::size_t row = 0; row < table.rows() - table.test_rows; ++row) {
    const auto label = static_cast<std::size_t>(table.labels[row]);
    has_row[label] = true;
    if (table.weights[row] > 0) has_weight[label] = true;
  }
  for (std::size_t k = 0; k < table.classes.size(); ++k) {
    if (has_row[k] && !has_weight[k]) {
      column.refuse(fmt::format("gives every row of the class {} the weight 0", shown(table.classes[k])),
                    "give the class some weight, or delete its rows");
    }
  }
}

void read_weights(std::span<const MatchedSheet> files, const Encoding& encoding, Table& table) {
  const std::optional<Column> first = files.front().describing(Role::weight, encoding);
  if (!first) return;
  for (const MatchedSheet& file : files) {
    const std::optional<Column> column = file.describing(Role::weight, encoding);
    if (!column) table.notes.emplace_back("the test data has no weights, so each of its rows counts once");
    const std::vector<double> weights =
        column ? read_numbers(file.sheet, *column, column->cells(), Role::weight, 0)
               : std::vector<double>(file.sheet.rows(), 1);
    table.weights.insert(table.weights.end(), weights.begin(), weights.end());
  }
  refuse_weightless_class(*first, table);
}

void note_shared_groups(Table& table) {
  if (table.groups.empty() || table.test_rows == 0) return;
  const auto first_test = table.groups.codes.end() - static_cast<std::ptrdiff_t>(table.test_rows);
  std::vector<bool> trained(table.groups.levels.size());
  std::for_each(table.groups.codes.begin(), first_test, [&](std::uint32_t group) { trained[group] = true; });
  const auto shared = std::count_if(first_test, table.groups.codes.end(),
                                    [&](std::uint32_t group) { return trained[group]; });
  if (shared == 0) return;
  table.notes.push_back(fmt::format("the groups of {} also have training rows",
                                    count_of(static_cast<std::size_t>(shared), "test row")));
}

void note_divided_groups(Table& table) {
  if (table.groups.empty() || table.folds.empty()) return;
  std::vector<std::uint32_t> fold_of(table.groups.levels.size(), no_level);
  std::vector<bool> divided(fold_of.size());
  for (std::size_t row = 0; row < table.labels.size() - table.test_rows; ++row) {
    const std::uint32_t group = table.groups.codes[row];
    if (fold_of[group] == no_level) fold_of[group] = table.folds.codes[row];
    if (fold_of[group] != table.folds.codes[row]) divided[group] = true;
  }
  const auto count = static_cast<std::size_t>(std::count(divided.begin(), divided.end(), true));
  if (count == 0) return;
  table.notes.push_back(fmt::format(
      "the rows of {} lie in several folds, so `predefined` validation trains and tests on the same group",
      count_of(count, "group")));
}

}  // namespace

void read_row_roles(std::span<const MatchedSheet> files, const Encoding& encoding, const ColumnRules& rules,
                    Table& table) {
  table.groups = read_factor(files, encoding, Role::group);
  table.folds = read_factor(files, encoding, Role::fold);
  find_untested_fold(table);
  read_times(files, encoding, rules.date_order, table);
  read_weights(files, encoding, table);
  note_shared_groups(table);
  note_divided_groups(table);
}

}  // namespace cleave::tabular
