#include "tabular/arranging.hpp"

#include "tabular/column_names.hpp"
#include "tabular/footers.hpp"
#include "tabular/header_lines.hpp"
#include "tabular/joining.hpp"
#include "tabular/sparsity.hpp"
#include "tabular/transposing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace cleave::tabular {
namespace {

using OwnTable = std::shared_ptr<RawTable>;

void check_side_table(const RawTable& table, const RawTablePtr& side, const char* what) {
  if (!side) return;
  if (side->columns.size() != 1) {
    throw InputError({side->file}, fmt::format("the {} have {} columns", what, side->columns.size()),
                     "give one value for each row; for one-hot rows, save their argmax");
  }
  if (side->rows() != table.rows()) {
    throw InputError({side->file},
                     fmt::format("there are {} {} for the {} of {}", side->rows(), what,
                                 count_of(table.rows(), "row"), table.file),
                     "check that the two files belong together");
  }
}

void require_rows(const RawTable& table) {
  if (table.rows() == 0 || table.columns.empty()) throw InputError({table.file}, "there are no rows of data");
}

OwnTable checked(RawTable table) {
  require_rows(table);
  if (table.columns.size() != table.cells.columns()) {
    throw InputError({table.file},
                     "the dataset plugin describes another number of columns than its cells have");
  }
  for (const SideTable& side : side_tables) check_side_table(table, table.*side.table, side.name);
  settle_sparsity(table);
  return std::make_shared<RawTable>(std::move(table));
}

void leave_out_rows(const OwnTable& table, std::span<const RowId> gone, const char* what) {
  if (gone.empty()) return;
  std::vector<std::string> places;
  for (const RowId row : gone)
    places.push_back(std::to_string(table->lines.empty() ? row + 1 : table->lines[row]));
  table->notes.push_back(fmt::format("left out {} on {}{} {}", what, table->lines.empty() ? "row" : "line",
                                     gone.size() == 1 ? "" : "s", some_of(places)));
  std::vector<RowId> kept;
  for (RowId row = 0; row < table->rows(); ++row) {
    if (!std::binary_search(gone.begin(), gone.end(), row)) kept.push_back(row);
  }
  *table = select_rows(*table, std::move(kept));
  require_rows(*table);
}

bool has_any_words(const RawTable& table) {
  return std::any_of(table.columns.begin(), table.columns.end(),
                     [](const RawColumn& column) { return column.has_words; });
}

void leave_out_footer(const OwnTable& table, const Vouches& is_value, bool may_ask) {
  std::vector<RowId> footer;
  for (std::size_t row = rows_above_footer(table, is_value, may_ask); row < table->rows(); ++row)
    footer.push_back(static_cast<RowId>(row));
  leave_out_rows(table, footer, "the totals, notes or other summaries");
}

bool names_column(const std::string& name, const RawTable& table, std::size_t column) {
  return folded(name) == folded(trimmed(table.columns[column].name)) || name == std::to_string(column + 1);
}

// Gives the words of its further header lines. In a transposed file such a line is a feature or the label.
std::vector<std::string> keep_data_rows(const OwnTable& table, const ColumnRules& rules, bool transpose) {
  if (!has_any_words(*table)) return {};
  const std::vector<RowId> repeated = find_repeated_headers(table);
  std::vector<std::string> words;
  if (!transpose) words = find_header_words(table, repeated, rules.label);
  leave_out_rows(table, all_header_rows(table, repeated, words), "the further header lines");
  const auto is_value = [&](std::size_t j, const std::string& /*word*/) {
    const auto names_it = [&](const std::string& name) { return names_column(name, *table, j); };
    return std::ranges::any_of(rules.categorical, names_it) || std::ranges::any_of(rules.text, names_it);
  };
  leave_out_footer(table, is_value, true);
  return words;
}

void keep_data_rows_like(const OwnTable& table, const Encoding& training) {
  if (!has_any_words(*table)) return;
  leave_out_rows(table, all_header_rows(table, find_repeated_headers(table), training.header_words),
                 "the further header lines");
  const auto is_value = [&](std::size_t column, const std::string& word) {
    // Free text may say anything.
    for (std::size_t j = 0; j < training.uses.size(); ++j) {
      if (training.uses[j].role != Role::words) continue;
      if (!table->has_header || names_column(training.name(j), *table, column)) return true;
    }
    const auto has_word = [&](const std::vector<std::string>& values) {
      return std::any_of(values.begin(), values.end(),
                         [&](const std::string& value) { return folded(value) == folded(word); });
    };
    return has_word(training.classes) || (training.transposed && has_word(training.precedent.names)) ||
           std::any_of(training.uses.begin(), training.uses.end(),
                       [&](const ColumnUse& use) { return use.role == Role::text && has_word(use.values); });
  };
  leave_out_footer(table, is_value, false);
}

// Samples that are numbered make a header look like a row of data.
void make_first_row_header(const OwnTable& table) {
  std::vector<std::size_t> columns(table->columns.size());
  std::iota(columns.begin(), columns.end(), 0);
  const std::vector<Column> spelled = as_spelled(table, columns);
  const std::vector<double> cells = cells_in_row(*spelled.front().table, 0);
  for (const std::size_t j : columns) table->columns[j].name = spelled[j].text(cells[j]);
  table->has_header = true;
  std::vector<RowId> rows(table->rows() - 1);
  std::iota(rows.begin(), rows.end(), 1);
  *table = select_rows(*table, std::move(rows));
  require_rows(*table);
}

// What the header of a transposed file is called as a column. It names the samples, unless it gives their
// classes.
std::string name_for_header(const RawTable& table, const ColumnRules& rules) {
  std::string corner(trimmed(table.columns.front().name));
  if (rules.label ? folded(corner) == folded(*rules.label) : is_label_name(corner) && !rules.join)
    return corner;
  return rules.join && rules.join->key ? *rules.join->key : "sample";
}

// New rows may come the usual way round, although the training file did not.
bool header_names_features(const RawTable& table, const Encoding& training) {
  std::unordered_set<std::string_view> names;
  for (const RawColumn& column : table.columns) names.insert(trimmed(column.name));
  std::size_t features = 0;
  std::size_t named = 0;
  for (std::size_t j = 0; j < training.precedent.names.size(); ++j) {
    if (!training.uses[j].gives_features()) continue;
    ++features;
    named += names.contains(training.precedent.names[j]) ? 1 : 0;
  }
  return 2 * named > features;
}

}  // namespace

Arranger::Arranger(const ColumnRules& rules, const FileOpener& open) : rules_(rules) {
  if (!rules.join) return;
  if (!open) throw InputError({rules.join->path.string()}, "`join` cannot be used with this command");
  const OwnTable second = checked(open(rules.join->path, rules.join->settings)->read());
  keep_data_rows(second, rules, false);
  second_ = second;
}

Source Arranger::training(RawTable table) const {
  const OwnTable own = checked(std::move(table));
  if (rules_.transpose && second_ && !own->has_header) make_first_row_header(own);
  std::vector<std::string> header_words = keep_data_rows(own, rules_, rules_.transpose);
  Source source = turned_and_joined(own, rules_.transpose, name_for_header(*own, rules_));
  source.header_words = std::move(header_words);
  return source;
}

Source Arranger::like(RawTable table, const Encoding& training) const {
  const OwnTable own = checked(std::move(table));
  keep_data_rows_like(own, training);
  const bool transpose = (training.transposed || rules_.transpose) && !header_names_features(*own, training);
  if (transpose && !own->has_header) {
    const std::vector<std::string>& known = training.precedent.names;
    const std::string corner = written_cells({own, 0}).front();
    if (second_ || std::find(known.begin(), known.end(), corner) == known.end() || corner == training.name(0))
      make_first_row_header(own);
  }
  return turned_and_joined(own, transpose, training.transposed ? training.name(0) : "sample");
}

Source Arranger::turned_and_joined(const OwnTable& table, bool transpose,
                                   const std::string& row_names) const {
  Source source = transpose ? transposed(table, row_names, rules_.drop) : Source{std::move(*table)};
  if (second_) return joined(std::move(source), second_, rules_.join->key);
  return source;
}

}  // namespace cleave::tabular
