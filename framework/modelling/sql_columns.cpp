#include "modelling/sql_columns.hpp"

#include "modelling/sql_text.hpp"
#include "tabular/encoding.hpp"
#include "tabular/levels.hpp"

#include <cleave/cells.hpp>
#include <cleave/unicode.hpp>

#include <fmt/format.h>

namespace cleave::sql {
namespace {

// One cell, which a database may hold as a number or, if it was imported as it stands, as the file's text.
class StoredCell {
 public:
  StoredCell(const std::string& name, const Value& dialect)
      : column_(data_column(name)), dialect_(dialect.is_map() ? dialect : Value::Map()) {}

  std::string as_text() const { return fmt::format("TRIM(CAST({} AS VARCHAR))", column_); }

  // The start of a CASE.
  std::string if_missing(const std::string& value) const {
    std::vector<std::string> markers(missing_markers().begin(), missing_markers().end());
    if (const Value* own = dialect_.find("missing")) {
      markers = {""};
      for (const std::string& marker : own->texts()) {
        markers.push_back(marker);
        if (const std::optional<double> code = parse_number(marker)) markers.push_back(number(*code));
      }
    }
    for (std::string& marker : markers) marker = text(marker);
    return fmt::format("CASE WHEN {} IS NULL OR {} IN ({}) THEN {}", column_, as_text(),
                       fmt::join(markers, ", "), value);
  }

  // A cell in the other convention, such as 30,2 where the training file has 30.2, has no number.
  bool may_lack_number() const { return dialect_.find("decimal") != nullptr; }

  std::string as_number() const {
    std::string plain = fmt::format("CAST({} AS DOUBLE PRECISION)", column_);
    if (!may_lack_number()) return plain;
    if (!dialect_.at("decimal").is_word("comma")) {
      return fmt::format(
          "CASE WHEN {0} NOT LIKE '%,%' THEN {1} WHEN {2} THEN CAST(REPLACE({0}, ',', '') AS DOUBLE "
          "PRECISION) END",
          as_text(), plain, is_in_thousands(',', '.'));
    }
    // One point alone is how a database writes a number of its own.
    return fmt::format(
        "CASE WHEN {0} NOT LIKE '%,%' AND {0} NOT LIKE '%.%.%' THEN {1} WHEN {0} LIKE '%,%,%' THEN NULL "
        "WHEN {0} NOT LIKE '%.%' OR {2} THEN CAST(REPLACE(REPLACE({0}, '.', ''), ',', '.') AS DOUBLE "
        "PRECISION) END",
        as_text(), plain, is_in_thousands('.', ','));
  }

 private:
  // As in 1,234 or -12,345,678.9.
  std::string is_in_thousands(char group, char decimal) const {
    return fmt::format(
        "{0} || '{2}' LIKE '%_{1}___{2}%' AND SUBSTR({0}, 2, 3) LIKE '%{1}%' AND {0} NOT LIKE '0%' "
        "AND {0} NOT LIKE '%{1}_{1}%'",
        fmt::format("LTRIM({}, '+-')", as_text()), group, decimal);
  }

  std::string column_;
  Value dialect_;
};

// The place of the cell's value from 1, or 0 for one that training did not see.
Input value_input(const StoredCell& cell, const tabular::ColumnUse& use, bool accept_lookalikes) {
  const bool numeric = tabular::spelling_to_match(use.values) == tabular::Spelling::unless_numeric;
  std::string exact;
  std::string loose;
  for (std::size_t i = 0; i < use.values.size(); ++i) {
    std::string value = use.values[i];
    exact += fmt::format(" WHEN {} THEN {}", numeric ? number(parse_number(value).value_or(0)) : text(value),
                         i + 1);
    if (value.size() > 1 && value.ends_with('.')) value.pop_back();
    loose += fmt::format(" WHEN LOWER({0}) THEN {2} WHEN LOWER({1}) THEN {2}", text(value), text(value + "."),
                         i + 1);
  }
  // A database keeps a flag as 1 or 0, or writes it in lower case.
  for (std::size_t i = 0; i < use.values.size(); ++i) {
    const std::string word = folded(use.values[i]);
    if (word == "true" || word == "false")
      exact += fmt::format(" WHEN '{0}' THEN {2} WHEN '{1}' THEN {2}", word == "true" ? 1 : 0, word, i + 1);
  }
  const std::string otherwise =
      accept_lookalikes && !numeric ? fmt::format("CASE LOWER({}){} ELSE 0 END", cell.as_text(), loose) : "0";
  const std::string known = exact.empty()
                                ? "0"
                                : fmt::format("CASE {}{} ELSE {} END",
                                              numeric ? cell.as_number() : cell.as_text(), exact, otherwise);
  const std::size_t missing = use.has_missing_value ? use.values.size() + 1 : 0;
  return {fmt::format("{} ELSE {} END", cell.if_missing(std::to_string(missing)), known)};
}

// Days since 1970, by arithmetic on the text, since databases share no function for it. The year is taken
// to start in March, which puts the leap day last.
Input date_input(const StoredCell& cell, double fill) {
  const std::string written = cell.as_text();
  const auto field = [&written](int start, int length) {
    return fmt::format("CAST(SUBSTR({}, {}, {}) AS INTEGER)", written, start, length);
  };
  const std::string year = fmt::format("({} - (14 - {}) / 12)", field(1, 4), field(6, 2));
  const std::string days = fmt::format(
      "365 * {0} + {0} / 4 - {0} / 100 + {0} / 400 + (153 * (({1} + 9) % 12) + 2) / 5 + {2} - 719469", year,
      field(6, 2), field(9, 2));
  const std::string seconds = fmt::format(
      "CASE WHEN {0} LIKE '____-__-__' THEN 0 WHEN {0} LIKE '____-__-_____:__' THEN 3600 * {1} + 60 * {2} "
      "WHEN REPLACE({0}, 'Z', '') LIKE '____-__-_____:__:__' THEN 3600 * {1} + 60 * {2} + {3} END",
      written, field(12, 2), field(15, 2), field(18, 2));
  return {fmt::format(
              "{} WHEN {} LIKE '____-__-__%' THEN (CAST({} AS DOUBLE PRECISION) * 86400 + {}) / 86400 END",
              cell.if_missing(number(fill)), written, days, seconds),
          true};
}

}  // namespace

std::string data_column(const std::string& name) { return "data." + identifier(name); }

Columns columns_of(const SavedModel& saved) {
  const tabular::Encoding encoding = tabular::load_encoding(saved.encoding);
  if (encoding.features() != saved.features.size())
    throw InputError("its encoding does not match its features");
  Columns columns;
  for (std::size_t j = 0; j < encoding.uses.size(); ++j) {
    const tabular::ColumnUse& use = encoding.uses[j];
    if (use.features() == 0) continue;
    const std::string name = encoding.name(j);
    const StoredCell cell(name, encoding.precedent.dialect);
    const Expression input = Expression::input(columns.inputs.size());
    const double fill = saved.fill[columns.features.size()];
    const bool is_value = use.role == tabular::Role::text;
    for (std::size_t place = 1; place <= use.features(); ++place)
      columns.features.push_back(is_value ? when(equals(input, static_cast<double>(place)), 1.0, 0.0)
                                          : input);

    if (is_value) {
      columns.inputs.push_back(value_input(cell, use, encoding.accept_lookalikes));
    } else if (use.role == tabular::Role::number) {
      columns.inputs.push_back(
          {fmt::format("{} ELSE {} END", cell.if_missing(number(fill)), cell.as_number()),
           cell.may_lack_number()});
    } else if (use.role != tabular::Role::date) {
      columns.inputs.push_back(
          {.sql = "", .obstacle = fmt::format("standard SQL cannot count the words in {}", shown(name))});
    } else if (use.date_order != ColumnRules::DateOrder::detect) {
      columns.inputs.push_back(
          {.sql = "",
           .obstacle = fmt::format("the dates in {} are not written as in 2024-01-31", shown(name))});
    } else {
      columns.inputs.push_back(date_input(cell, fill));
    }
  }
  return columns;
}

}  // namespace cleave::sql
