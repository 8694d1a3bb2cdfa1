#include "cli/inspection_output.hpp"

#include "output/json.hpp"
#include "output/text.hpp"

#include <cleave/cells.hpp>

#include <fmt/core.h>

#include <numeric>

namespace cleave {
namespace {

struct InspectionTotals {
  std::size_t columns_in_use = 0;
  std::size_t missing = 0;
  std::vector<std::int64_t> class_rows;
};

InspectionTotals inspection_totals(const Inspection& inspection) {
  InspectionTotals totals{.class_rows = std::vector<std::int64_t>(inspection.table.classes.size())};
  for (const ColumnSummary& column : inspection.columns) {
    totals.columns_in_use += column.features > 0 ? column.last + 1 - column.first : 0;
    totals.missing += column.missing;
  }
  for (const ClassId label : inspection.table.labels) ++totals.class_rows[static_cast<std::size_t>(label)];
  return totals;
}

double total_weight(const Table& table) {
  return table.weights.empty() ? static_cast<double>(table.rows())
                               : std::reduce(table.weights.begin(), table.weights.end());
}

// The table's notes, and what else decides how it is split.
std::vector<std::string> inspection_findings(const Table& table) {
  std::vector<std::string> findings = table.notes;
  if (table.untested_fold)
    findings.push_back(
        fmt::format("the fold {} is never tested", shown(table.folds.levels[*table.untested_fold])));
  if (table.copied_test_rows > 0)
    findings.push_back("the given split tests on copies of training rows, in " +
                       counted(table.copied_test_rows, "row"));
  if (table.in_series) {
    findings.emplace_back(
        "the rows run in series, as a signal's windows or unnamed subjects do, so by default folds are not "
        "shuffled");
  }
  return findings;
}

Value inspection_json(const Inspection& inspection, const std::string& format) {
  const Table& table = inspection.table;
  const InspectionTotals totals = inspection_totals(inspection);
  Value::Map classes;
  for (std::size_t k = 0; k < table.classes.size(); ++k)
    classes.emplace_back(table.classes[k], totals.class_rows[k]);
  Value::List columns;
  for (const ColumnSummary& column : inspection.columns) {
    columns.emplace_back(Value::Map{{"name", column.name},
                                    {"role", column.role},
                                    {"features", column.features},
                                    {"missing", column.missing},
                                    {"detail", column.detail}});
  }
  return Value::Map{{"format", format},
                    {"rows", table.rows()},
                    {"test_rows", table.test_rows},
                    {"features", totals.columns_in_use},
                    {"encoded_features", table.values.columns()},
                    {"missing", totals.missing},
                    {"duplicate_rows", inspection.duplicate_rows},
                    {"groups", table.groups_are_copies ? 0 : table.groups.levels.size()},
                    {"groups_of_copies", table.groups_are_copies ? table.groups.levels.size() : 0},
                    {"copied_test_rows", table.copied_test_rows},
                    {"in_series", table.in_series},
                    {"weight", total_weight(table)},
                    {"folds", table.folds.levels.size()},
                    {"classes", std::move(classes)},
                    {"columns", std::move(columns)},
                    {"notes", list_value(table.notes)}};
}

std::string numbers_from(std::size_t first, std::size_t last) {
  return first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
}

// For people, a long run of columns of numbers takes one line. A missing cell ends a run, if there is room.
TextTable inspected_columns(const std::vector<ColumnSummary>& columns, bool abridge) {
  constexpr std::size_t longest_run = 20;
  constexpr std::size_t most_lines = 200;
  const auto is_plain = [&](std::size_t j) {
    return j < columns.size() && columns[j].role == "number" &&
           (columns[j].missing == 0 || columns.size() > most_lines);
  };
  TextTable table{"", {"column", "name", "read as", "features", "missing", "detail"}};
  for (std::size_t j = 0; j < columns.size();) {
    std::size_t end = j;
    std::size_t missing = 0;
    for (; abridge && is_plain(end); ++end) missing += columns[end].missing;
    if (end - j > longest_run) {
      table.rows.push_back({numbers_from(columns[j].first, columns[end - 1].last),
                            columns[j].name + " to " + columns[end - 1].name, columns[j].role,
                            static_cast<std::int64_t>(end - j), static_cast<std::int64_t>(missing), ""});
      j = end;
      continue;
    }
    const ColumnSummary& column = columns[j++];
    const auto count = [&](std::size_t number) {
      return column.features > 0 ? Cell(static_cast<std::int64_t>(number)) : Cell();
    };
    table.rows.push_back({numbers_from(column.first, column.last), column.name, column.role,
                          count(column.features), count(column.missing),
                          abridge ? shortened(column.detail, 64) : column.detail});
  }
  return table;
}

// Under `per`, an object with a member for each value.
Value inspections_json(const std::vector<Inspection>& all, const std::string& format) {
  if (all.front().per_column.empty()) return inspection_json(all.front(), format);
  Value::Map datasets;
  for (const Inspection& one : all) datasets.emplace_back(one.per_value, inspection_json(one, format));
  return Value::Map{{"per", all.front().per_column}, {"datasets", std::move(datasets)}};
}

// Under `per`, each line starts with its value.
TextTable all_inspected_columns(const std::vector<Inspection>& all) {
  TextTable joined = inspected_columns(all.front().columns, false);
  if (all.front().per_column.empty()) return joined;
  joined.header.insert(joined.header.begin(), "per");
  joined.rows.clear();
  for (const Inspection& one : all) {
    for (std::vector<Cell>& row : inspected_columns(one.columns, false).rows) {
      row.insert(row.begin(), one.per_value);
      joined.rows.push_back(std::move(row));
    }
  }
  return joined;
}

std::string inspection_summary(const Inspection& inspection, const InspectionTotals& totals) {
  const Table& table = inspection.table;
  std::string summary = counted(table.rows(), "row");
  if (table.test_rows > 0) summary += fmt::format(" ({} for testing)", table.test_rows);
  summary += ", " + counted(totals.columns_in_use, "feature");
  if (table.values.columns() != totals.columns_in_use)
    summary += fmt::format(" ({} once encoded)", table.values.columns());
  summary += fmt::format(", {} classes", table.classes.size());
  if (!table.weights.empty()) summary += fmt::format(", a weight of {:g}", total_weight(table));
  if (!table.groups.empty())
    summary +=
        ", " + counted(table.groups.levels.size(), "group") + (table.groups_are_copies ? " of copies" : "");
  if (!table.folds.empty()) summary += ", " + counted(table.folds.levels.size(), "fold");
  return fmt::format("{}, {}, {}", summary, counted(totals.missing, "missing cell"),
                     counted(inspection.duplicate_rows, "duplicate row"));
}

void print_for_people(std::ostream& out, const Inspection& inspection, const std::string& file,
                      const std::string& plugin, TableFormat format) {
  const InspectionTotals totals = inspection_totals(inspection);
  const std::string part = inspection.per_column.empty()
                               ? ""
                               : fmt::format("[{}={}]", inspection.per_column, inspection.per_value);
  print_paragraph(
      out, fmt::format("{}{} as {}: {}", file, part, plugin, inspection_summary(inspection, totals)), format);
  out << '\n';
  TextTable classes{.title = "", .header = {"class", "rows"}, .notes = inspection_findings(inspection.table)};
  for (std::size_t k = 0; k < totals.class_rows.size(); ++k)
    classes.rows.push_back({inspection.table.classes[k], totals.class_rows[k]});
  print_tables(out, std::vector{inspected_columns(inspection.columns, true), std::move(classes)}, format);
}

}  // namespace

void print_inspections(std::ostream& out, const std::vector<Inspection>& all, const std::string& file,
                       const std::string& plugin, TableFormat format) {
  if (format == TableFormat::json) {
    out << json_text(inspections_json(all, plugin)) << '\n';
  } else if (format == TableFormat::csv) {
    print_table(out, all_inspected_columns(all), format);
  } else {
    for (const Inspection& one : all) {
      if (&one != &all.front()) out << '\n';
      print_for_people(out, one, file, plugin, format);
    }
  }
}

}  // namespace cleave
