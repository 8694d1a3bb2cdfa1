#include "tabular/load.hpp"

#include "tabular/arranging.hpp"
#include "tabular/copies.hpp"
#include "tabular/fates.hpp"
#include "tabular/features.hpp"
#include "tabular/labels.hpp"
#include "tabular/row_roles.hpp"
#include "tabular/series.hpp"
#include "tabular/subsets.hpp"
#include "tabular/transposing.hpp"
#include "tabular/typing.hpp"

#include <cleave/mapped_files.hpp>
#include <cleave/sparse_cells.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::tabular {
namespace {

MatchedSheet training_file(Source source) {
  MatchedSheet file{Sheet(std::move(source)), {}};
  for (std::size_t j = 0; j < file.sheet.width(); ++j) file.sources.emplace_back(j);
  return file;
}

// Enough to find the labels, which come before the other columns' uses.
Encoding first_encoding(const Sheet& sheet, std::span<const Wish> wishes, const ColumnRules& rules) {
  Encoding encoding{
      {sheet.raw().has_header ? sheet.names() : std::vector<std::string>(), sheet.raw().dialect},
      std::vector<ColumnUse>(wishes.size())};
  if (!rules.text.empty()) {
    // So that no reader takes the blanks in a file of new texts for separators.
    const Value& dialect = sheet.raw().dialect;
    Value::Map traits = dialect.is_map() ? dialect.map() : Value::Map();
    traits.emplace_back("free_text", true);
    encoding.precedent.dialect = std::move(traits);
  }
  encoding.accept_lookalikes = rules.letter_case != ColumnRules::LetterCase::distinct;
  encoding.transposed = sheet.source().transposed;
  encoding.header_words = sheet.source().header_words;
  for (std::size_t j = 0; j < wishes.size(); ++j)
    encoding.uses[j].role = wishes[j].role.value_or(Role::number);
  return encoding;
}

// Gives the test file's rows, if there is one, once it is known how to read it.
using TestRows = std::function<std::optional<Source>(const Encoding&)>;

Loaded apply_rules(Source source, const ColumnRules& rules, const TestRows& test_rows) {
  std::vector<MatchedSheet> files;
  files.reserve(2);
  Sheet& sheet = files.emplace_back(training_file(std::move(source))).sheet;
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
  encoding.classes = table.classes;
  encoding.uses = decide_uses(sheet, wishes, rules, table.labels);
  require_features(sheet, encoding);
  if (encoding.features() > sheet.width()) check_sparse_shape({sheet.raw().file}, 0, encoding.features(), 0);
  note_uses(sheet, encoding, table.notes);

  if (std::optional<Source> raw_test = test_rows(encoding)) {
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
  table.value_features = encoding.features_of({Role::text, Role::words});
  table.word_features = encoding.features_of({Role::words});
  const bool config_links_rows = !table.groups.empty() || !table.times.empty();
  keep_copies_together(sheet.raw().file, encoding, rules.duplicates, table);
  table.in_series = !config_links_rows && runs_in_series(table);
  encoding.classes = table.classes;
  table.encoding = save_encoding(encoding);
  return {std::move(table), std::move(encoding)};
}

std::vector<Loaded> load_subsets(Source source, const ColumnRules& rules, const TestRows& test_rows) {
  const bool accept_lookalikes = rules.letter_case != ColumnRules::LetterCase::distinct;
  const Subsets training(std::move(source), rules.per, accept_lookalikes);
  std::optional<Subsets> test;
  std::vector<Loaded> all;
  for (const std::string& value : training.values()) {
    const auto own_test_rows = [&](const Encoding& encoding) -> std::optional<Source> {
      if (std::optional<Source> whole = all.empty() ? test_rows(encoding) : std::nullopt)
        test.emplace(std::move(*whole), rules.per, accept_lookalikes).require_values_of(training);
      return test ? std::optional(test->rows_of(value)) : std::nullopt;
    };
    try {
      all.push_back(apply_rules(training.rows_of(value), rules, own_test_rows));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}\n  this is in the rows where {} is {}", error.what(),
                                   shown(training.column()), shown(value)));
    }
    all.back().per_column = training.column();
    all.back().per_value = value;
  }
  return all;
}

std::vector<Loaded> load_arranged(RawTable raw, const Dataset& dataset, const Arranger& arranger) {
  const ColumnRules& rules = dataset.rules();
  const auto test_rows = [&](const Encoding& encoding) -> std::optional<Source> {
    std::optional<RawTable> test = dataset.read_test(encoding.precedent);
    return test ? std::optional(arranger.like(std::move(*test), encoding)) : std::nullopt;
  };
  Source source = arranger.training(std::move(raw));
  if (rules.per || source.table.subsets) return load_subsets(std::move(source), rules, test_rows);
  std::vector<Loaded> one;
  one.push_back(apply_rules(std::move(source), rules, test_rows));
  return one;
}

}  // namespace

std::vector<Loaded> load(const Dataset& dataset, const FileOpener& open) {
  const Arranger arranger(dataset.rules(), open);
  RawTable raw = dataset.read();
  const bool may_be_transposed = !dataset.rules().transpose && looks_transposed(raw);
  try {
    std::vector<Loaded> all = load_arranged(std::move(raw), dataset, arranger);
    require_unchanged_files();
    return all;
  } catch (const InputError& error) {
    require_unchanged_files();
    if (!may_be_transposed) throw;
    throw InputError(
        std::string(error.what()) +
        "\n  the file looks like it has a row for each feature: if so, set `transpose: true`, and give "
        "the labels in a row of it or in the table of `join`");
  }
}

Loaded load_one(const Dataset& dataset, const FileOpener& open) {
  std::vector<Loaded> all = load(dataset, open);
  if (all.front().per_column.empty()) return std::move(all.front());
  throw InputError("`per` gives several datasets, and only one is wanted here");
}

}  // namespace cleave::tabular

namespace cleave {

std::vector<NamedTable> load_tables(const Dataset& dataset, const FileOpener& open) {
  std::vector<NamedTable> tables;
  for (tabular::Loaded& loaded : tabular::load(dataset, open))
    tables.push_back({std::move(loaded.per_column), std::move(loaded.per_value), std::move(loaded.table)});
  return tables;
}

Table load_table(const Dataset& dataset, const FileOpener& open) {
  return tabular::load_one(dataset, open).table;
}

RowsToPredict load_rows_to_predict(const Dataset& dataset, const Value& encoding, const FileOpener& open,
                                   const std::optional<std::string>& id) {
  using namespace tabular;
  const Encoding known = load_encoding(encoding);
  MatchedSheet file{Sheet(Arranger(dataset.rules(), open).like(dataset.read_like(known.precedent), known)),
                    {}};
  file.sources = match_columns(file.sheet, known);
  refuse_leading_counter(file.sheet, known);
  read_text_like(file, known);

  RowsToPredict rows;
  if (id) {
    const Column column = file.sheet.column(find_column(file.sheet, *id, "--id"));
    rows.id_name = column.raw().name.empty() ? "id" : column.raw().name;
    rows.ids = written_cells(column);
  }
  Table& table = rows.table;
  table.notes = file.sheet.raw().notes;
  table.labels = read_known_labels(file, known, table.notes);
  table.values = encode_features({&file, 1}, known, table.notes);
  table.feature_names = known.feature_names();
  table.classes = known.classes;
  table.encoding = encoding;
  require_unchanged_files();
  return rows;
}

Table load_table_like(const Dataset& dataset, const Value& encoding) {
  return load_rows_to_predict(dataset, encoding, {}, std::nullopt).table;
}

}  // namespace cleave
