#include "tabular/labels.hpp"

#include "tabular/codes.hpp"
#include "tabular/typing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave::tabular {
namespace {

std::vector<Column> label_columns(std::span<const MatchedSheet> files, const Encoding& encoding) {
  std::vector<Column> columns;
  for (const MatchedSheet& file : files) {
    const std::optional<Column> column = file.describing(Role::label, encoding);
    if (!column) {
      throw InputError(
          {file.sheet.raw().file}, "the test data has no labels",
          "add them, or use `cleave fit` and `cleave predict` for rows whose class is not known");
    }
    columns.push_back(*column);
  }
  return columns;
}

void leave_out_unlabelled(std::span<MatchedSheet> files, Levels& labels) {
  if (labels.missing() == 0) return;
  std::vector<RowId> kept_of_all;
  RowId stacked_row = 0;
  for (MatchedSheet& file : files) {
    const RawTable& raw = file.sheet.raw();
    std::vector<RowId> kept;
    for (RowId row = 0; row < raw.rows(); ++row, ++stacked_row) {
      if (labels.codes[stacked_row] == no_level) continue;
      kept.push_back(row);
      kept_of_all.push_back(stacked_row);
    }
    if (kept.empty())
      throw InputError({raw.file}, "no row has a label", "name the column of classes under `label`");
    if (kept.size() < raw.rows()) file.sheet.keep_only(std::move(kept));
  }
  keep_rows(labels, kept_of_all);
}

void refuse_unfit_labels(const Column& column, const Levels& labels, bool may_be_many) {
  constexpr std::size_t most_values = 20;
  const std::size_t values = labels.levels.size();
  if (values < 2) {
    column.refuse(fmt::format("is the label, but holds the one class {}", shown(labels.levels.front().text)),
                  "give rows of two classes or more, or name another column under `label`");
  }
  if (values <= most_values || may_be_many) return;
  // A stray word must not make classes of measurements.
  std::size_t numbers = 0;
  bool fractional = false;
  for (const Level& level : labels.levels) {
    const std::optional<double> number = parse_number(level.text);
    numbers += number ? 1 : 0;
    fractional = fractional || (number && *number != std::floor(*number));
  }
  const bool numeric = 10 * numbers > 9 * values;
  if (2 * values <= labels.codes.size() && !(numeric && fractional)) return;
  column.refuse(fmt::format("is the label, but {}: it has {} values in {} rows, such as {}",
                            numeric ? "looks continuous" : "hardly repeats", values, labels.codes.size(),
                            shown(labels.levels[values / 2].text)),
                "name the column of classes under `label`, or this one under `categorical` too if its values "
                "are classes");
}

void refuse_twin_codes(std::span<const Column> columns, const Levels& labels) {
  if (!labels.twin_codes) return;
  const auto& [one, other] = *labels.twin_codes;
  refuse_stacked(columns, other.first_row,
                 fmt::format("has both {} and {}, which are one number but may be two codes", shown(one.text),
                             shown(other.text)),
                 "name the column under `categorical` too if they are two classes, or write them alike");
}

// A rare word among numbered classes, such as O for 0, is a slip and not a class.
void refuse_stray_label(std::span<const Column> columns, const Levels& labels) {
  if (labels.numeric) return;
  const Level* stray = nullptr;
  std::size_t worded_rows = 0;
  for (const Level& level : labels.levels) {
    if (parse_number(level.text)) continue;
    worded_rows += level.rows;
    if (stray == nullptr || level.first_row < stray->first_row) stray = &level;
  }
  if (stray == nullptr || 20 * worded_rows > labels.codes.size()) return;
  refuse_stacked(columns, stray->first_row,
                 fmt::format("holds numbered classes, but {} is not a number", shown(stray->text)),
                 "correct the cell, or name the column under `categorical` too if this is a class" +
                     columns.front().skip_remedy(stray->first_row));
}

std::uint32_t named_class(const Column& column, std::span<const std::string> classes, const std::string& name,
                          const char* parameter) {
  const std::uint32_t level = ValueFinder(classes, true).find(name);
  if (level != no_level) return level;
  column.refuse(fmt::format("has no class {}, which `{}` names", shown(name), parameter),
                "its classes are " + some_shown(classes));
}

// Rotates the positive class to the end, and gives each level's class.
std::vector<ClassId> order_classes(const Column& column, const std::optional<std::string>& positive,
                                   Table& table) {
  std::vector<ClassId> class_of(table.classes.size());
  std::iota(class_of.begin(), class_of.end(), 0);
  if (!positive) return class_of;
  const std::uint32_t level = named_class(column, table.classes, *positive, "positive");
  table.positive_rank = static_cast<ClassId>(level);
  std::rotate(table.classes.begin() + level, table.classes.begin() + level + 1, table.classes.end());
  std::rotate(class_of.begin() + level, class_of.end() - 1, class_of.end());
  return class_of;
}

std::vector<double> cost_matrix(const Column& column, std::span<const std::string> classes,
                                std::span<const ColumnRules::Cost> given) {
  if (given.empty()) return {};
  const std::size_t count = classes.size();
  if (count > max_matrix_side) column.refuse("has too many classes for `costs`", "leave `costs` out");
  std::vector<double> costs(count * count, 1);
  for (std::size_t k = 0; k < count; ++k) costs[k * count + k] = 0;
  for (const ColumnRules::Cost& entry : given) {
    const std::size_t truth = named_class(column, classes, entry.truth, "costs");
    if (entry.predicted)
      costs[truth * count + named_class(column, classes, *entry.predicted, "costs")] = entry.cost;
    for (std::size_t k = 0; !entry.predicted && k < count; ++k)
      costs[truth * count + k] = k == truth ? 0 : entry.cost;
  }
  return costs;
}

void check_test_classes(std::span<const Column> columns, const Levels& labels, Table& table) {
  std::vector<std::string> unseen;
  std::size_t unseen_rows = 0;
  for (const Level& level : labels.levels) {
    if (level.first_row < columns.front().table->rows()) continue;
    unseen.push_back(shown(level.text));
    unseen_rows += level.rows;
  }
  if (unseen.empty()) return;
  if (2 * unseen_rows > table.test_rows) {
    columns.back().refuse("has classes that the training data lacks: " + some_of(unseen),
                          "write the labels alike in both");
  }
  table.notes.push_back("no training row has the test classes " + some_of(unseen));
}

// A feature's commonest values may equal numbered classes by chance, so its different values count too.
void refuse_misplaced_label(const Column& column, const Levels& found, std::span<const std::string> unknown,
                            std::size_t unknown_rows) {
  const bool most_rows = 2 * unknown_rows > found.codes.size() - found.missing();
  const bool most_numbers = found.numeric && 2 * unknown.size() > found.levels.size();
  if (!most_rows && !most_numbers) return;
  column.refuse("is the label by position, but its values are mostly not classes of the training data: " +
                    some_of(unknown),
                "columns are matched by position unless both files have a header: delete any extra column, "
                "such as row numbers, or leave out the labels");
}

}  // namespace

std::optional<Column> MatchedSheet::describing(Role role, const Encoding& encoding) const {
  if (const std::optional<std::size_t> column = encoding.find(role); column && sources[*column]) {
    return sheet.column(*sources[*column]);
  }
  const auto place = static_cast<std::size_t>(role) - static_cast<std::size_t>(Role::label);
  const RawTablePtr& beside = sheet.raw().*side_tables.at(place).table;
  return beside ? std::optional(Column{beside, 0}) : std::nullopt;
}

void read_classes(std::span<MatchedSheet> files, const Encoding& encoding, const ColumnRules& rules,
                  bool is_categorical, Table& table) {
  const std::vector<Column> columns = label_columns(files, encoding);
  Levels labels = read_names(columns, Padding::tells_apart);
  const bool chosen = rules.label || !encoding.find(Role::label);
  if (!chosen && 2 * labels.missing() > labels.codes.size()) {
    columns.front().refuse(fmt::format("would be the label, but is missing in {} of {} rows",
                                       labels.missing(), labels.codes.size()),
                           "name the column of classes under `label`, even if it is this one");
  }
  leave_out_unlabelled(files, labels);
  table.test_rows = labels.codes.size() - files.front().sheet.rows();
  // Text that someone chose as the label is taken at its word.
  const bool worded = !parse_number(labels.levels.front().text);
  refuse_unfit_labels(columns.front(), labels, is_categorical || (chosen && worded));
  if (!is_categorical && encoding.find(Role::label) &&
      columns.front().raw().declared == RawColumn::Declared::nothing) {
    refuse_twin_codes(columns, labels);
    refuse_stray_label(columns, labels);
  }
  settle_letter_case(labels, rules.letter_case, "class", [&](std::size_t row, auto problem, auto remedy) {
    refuse_stacked(columns, row, problem, remedy);
  });
  refuse_unfit_labels(columns.front(), labels, true);
  check_test_classes(columns, labels, table);

  table.classes = labels.texts();
  const std::vector<ClassId> class_of = order_classes(columns.front(), rules.positive, table);
  table.labels.resize(labels.codes.size());
  std::transform(labels.codes.begin(), labels.codes.end(), table.labels.begin(),
                 [&](std::uint32_t level) { return class_of[level]; });
  table.row_numbers.clear();
  if (files.size() == 1 && files.front().sheet.has_all_rows() &&
      files.front().sheet.source().row_numbers.empty())
    return;
  for (const MatchedSheet& file : files) {
    for (std::size_t row = 0; row < file.sheet.rows(); ++row)
      table.row_numbers.push_back(file.sheet.row_number(row));
  }
}

void read_costs(const MatchedSheet& file, const Encoding& encoding, const ColumnRules& rules, Table& table) {
  table.costs = cost_matrix(label_columns({&file, 1}, encoding).front(), table.classes, rules.costs);
}

std::vector<ClassId> read_known_labels(const MatchedSheet& file, const Encoding& encoding,
                                       std::vector<std::string>& notes) {
  const std::optional<Column> column = file.describing(Role::label, encoding);
  if (!column) return {};
  const Levels found = read_names({&*column, 1}, Padding::ignored, {}, spelling_to_match(encoding.classes));
  const ValueFinder classes(encoding.classes, encoding.accept_lookalikes);
  std::vector<ClassId> class_of;
  std::vector<std::string> unknown;
  std::size_t unknown_rows = 0;
  for (const Level& level : found.levels) {
    const std::uint32_t known = classes.find(level.text);
    class_of.push_back(known == no_level ? no_class : static_cast<ClassId>(known));
    if (known != no_level) continue;
    unknown.push_back(shown(level.text));
    unknown_rows += level.rows;
  }
  if (column->table.get() == &file.sheet.raw() && !matches_by_name(file.sheet, encoding))
    refuse_misplaced_label(*column, found, unknown, unknown_rows);
  if (!unknown.empty()) {
    notes.push_back(fmt::format("labels not seen in training, in {}: {}", count_of(unknown_rows, "row"),
                                some_of(unknown)));
  }
  std::vector<ClassId> labels(found.codes.size());
  std::transform(found.codes.begin(), found.codes.end(), labels.begin(),
                 [&](std::uint32_t level) { return level == no_level ? no_class : class_of[level]; });
  return labels;
}

}  // namespace cleave::tabular
