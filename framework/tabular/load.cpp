#include "tabular/load.hpp"

#include "tabular/copies.hpp"
#include "tabular/features.hpp"
#include "tabular/labels.hpp"
#include "tabular/row_roles.hpp"
#include "tabular/series.hpp"
#include "tabular/typing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace cleave::tabular {
namespace {

MatchedSheet training_file(RawTable table) {
  MatchedSheet file{Sheet(std::move(table)), {}};
  for (std::size_t j = 0; j < file.sheet.width(); ++j) file.sources.emplace_back(j);
  return file;
}

// Enough to find the labels, which come before the other columns' uses.
Encoding first_encoding(const Sheet& sheet, std::span<const Wish> wishes, const ColumnRules& rules) {
  Encoding encoding{
      {sheet.raw().has_header ? sheet.names() : std::vector<std::string>(), sheet.raw().dialect},
      std::vector<ColumnUse>(wishes.size())};
  encoding.accept_lookalikes = rules.letter_case != ColumnRules::LetterCase::distinct;
  for (std::size_t j = 0; j < wishes.size(); ++j)
    encoding.uses[j].role = wishes[j].role.value_or(Role::number);
  return encoding;
}

void note_uses(const Sheet& sheet, const Encoding& encoding, std::vector<std::string>& notes) {
  std::map<std::string, std::vector<std::string>> columns_by_fate;
  for (std::size_t j = 0; j < encoding.uses.size(); ++j) {
    const ColumnUse& use = encoding.uses[j];
    if (use.role != Role::text && use.role != Role::date && use.role != Role::left_out) continue;
    const std::string fate = use.role == Role::text   ? "one 0/1 feature per value"
                             : use.role == Role::date ? "read as days since 1970"
                                                      : fmt::format("left out ({})", use.reason);
    columns_by_fate[fate].push_back(sheet.names()[j].empty() ? fmt::format("column {}", j + 1)
                                                             : shown(sheet.names()[j]));
  }
  for (const auto& [fate, columns] : columns_by_fate) notes.push_back(fate + ": " + some_of(columns));
}

void require_features(const Sheet& sheet, const Encoding& encoding) {
  if (encoding.features() > 0) return;
  std::vector<std::string> fates;
  note_uses(sheet, encoding, fates);
  throw InputError(
      {sheet.raw().file}, "no column is left to be a feature",
      fates.empty() ? "a table needs a column besides its label; check its separator" : some_of(fates));
}

void note_unlabelled(std::span<const MatchedSheet> files, Table& table) {
  std::size_t unlabelled = 0;
  for (const MatchedSheet& file : files) unlabelled += file.sheet.raw().rows() - file.sheet.rows();
  if (unlabelled > 0)
    table.notes.push_back(fmt::format("left out {} without a label", count_of(unlabelled, "row")));
}

}  // namespace

Loaded load(const Dataset& dataset) {
  const ColumnRules& rules = dataset.rules();
  std::vector<MatchedSheet> files;
  files.reserve(2);
  Sheet& sheet = files.emplace_back(training_file(dataset.read())).sheet;
  const std::vector<Wish> wishes = resolve_rules(sheet, rules);
  Encoding encoding = first_encoding(sheet, wishes, rules);
  const std::optional<std::size_t> label = encoding.find(Role::label);
  const bool label_is_categorical = label && wishes[*label].categorical;

  // Everything about the features is settled before the test file is opened.
  Table table;
  table.notes = sheet.raw().notes;
  if (label && !rules.label)
    table.notes.push_back(fmt::format("the label is {}", sheet.column(*label).title()));
  read_classes(files, encoding, rules, label_is_categorical, table);
  encoding.uses = decide_uses(sheet, wishes, rules, table.labels);
  require_features(sheet, encoding);
  note_uses(sheet, encoding, table.notes);

  if (std::optional<RawTable> raw_test = dataset.read_test(encoding.precedent)) {
    MatchedSheet& test = files.emplace_back(MatchedSheet{Sheet(std::move(*raw_test)), {}});
    for (const std::string& note : test.sheet.raw().notes) table.notes.push_back("test data: " + note);
    test.sources = match_columns(test.sheet, encoding);
    read_classes(files, encoding, rules, label_is_categorical, table);
    read_text_like(test, encoding);
  }
  read_costs(files.front(), encoding, rules, table);
  note_unlabelled(files, table);
  read_row_roles(files, encoding, rules, table);
  table.values = encode_features(files, encoding, table.notes);
  table.feature_names = encoding.feature_names();
  table.value_features = encoding.value_features();
  const bool config_links_rows = !table.groups.empty() || !table.times.empty();
  keep_copies_together(sheet.raw().file, encoding, rules.duplicates, table);
  table.in_series = !config_links_rows && runs_in_series(table);
  encoding.classes = table.classes;
  table.encoding = save_encoding(encoding);
  return {std::move(table), std::move(encoding)};
}

}  // namespace cleave::tabular

namespace cleave {

std::vector<NamedTable> load_tables(const Dataset& dataset, const FileOpener& open) {
  std::vector<NamedTable> tables;
  tables.push_back({"", "", load_table(dataset, open)});
  return tables;
}

Table load_table(const Dataset& dataset, const FileOpener& /*open*/) { return tabular::load(dataset).table; }

Table load_table_like(const Dataset& dataset, const Value& encoding) {
  using namespace tabular;
  const Encoding known = load_encoding(encoding);
  MatchedSheet file{Sheet(dataset.read_like(known.precedent)), {}};
  file.sources = match_columns(file.sheet, known);
  refuse_leading_counter(file.sheet, known);
  read_text_like(file, known);

  Table table;
  table.notes = file.sheet.raw().notes;
  table.labels = read_known_labels(file, known, table.notes);
  table.values = encode_features({&file, 1}, known, table.notes);
  table.feature_names = known.feature_names();
  table.classes = known.classes;
  table.encoding = encoding;
  return table;
}

}  // namespace cleave
