#include "tabular/joining.hpp"

#include "tabular/column_names.hpp"
#include "tabular/row_hashes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace cleave::tabular {
namespace {

std::size_t key_column(const RawTable& table, const std::optional<std::string>& key, bool text_will_do) {
  if (!key) return 0;
  std::vector<std::string> names;
  for (const RawColumn& column : table.columns) {
    if (trimmed(column.name) == *key) return names.size();
    names.emplace_back(trimmed(column.name));
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (folded(names[j]) == folded(*key)) return j;
  }
  const bool unnamed = names.front().empty() || is_pandas_index_name(names.front());
  if (unnamed || (text_will_do && table.columns.front().has_words)) return 0;
  throw InputError(
      {table.file},
      fmt::format("`join` has the key {}, but there is no such column, nor row names", shown(*key)),
      "its columns are " + some_shown(names));
}

// Finds rows by their key as it is written, else in any letter case, or as a spreadsheet changes it: 007
// is 7.
class KeyIndex {
 public:
  explicit KeyIndex(const Column& column) {
    const std::vector<std::string> keys = written_cells(column);
    for (RowId row = 0; row < keys.size(); ++row) {
      if (keys[row].empty()) continue;
      exact_[keys[row]].push_back(row);
      loose_[loose_key(keys[row])].push_back(row);
    }
  }

  std::span<const RowId> find(const std::string& key) const {
    if (const auto found = exact_.find(key); found != exact_.end()) return found->second;
    const auto found = loose_.find(loose_key(key));
    return found == loose_.end() ? std::span<const RowId>() : found->second;
  }

 private:
  static std::string loose_key(const std::string& key) {
    const std::optional<double> number = parse_number(key);
    return number && *number == std::floor(*number) && !may_lose_digits(*number) ? number_text(*number)
                                                                                 : folded(key);
  }

  std::unordered_map<std::string, std::vector<RowId>> exact_;
  std::unordered_map<std::string, std::vector<RowId>> loose_;
};

std::vector<RowId> match_rows(const Column& keys, const Column& second_keys, bool transposed) {
  const KeyIndex index(second_keys);
  const std::vector<std::string> names = written_cells(keys);
  std::vector<RowId> matches;
  std::vector<std::string> unmatched;
  std::size_t first_unmatched = 0;
  for (std::size_t row = 0; row < names.size(); ++row) {
    const std::span<const RowId> found = index.find(names[row]);
    if (found.size() > 1) {
      second_keys.refuse(
          found[1], fmt::format("has {} for the second time, so `join` finds two matches", shown(names[row])),
          "give each key one row");
    }
    if (found.empty() && unmatched.empty()) first_unmatched = row;
    if (found.empty()) unmatched.push_back(names[row]);
    if (!found.empty()) matches.push_back(found.front());
  }
  if (unmatched.empty()) return matches;
  keys.refuse(
      first_unmatched,
      fmt::format("has {} that `join` does not find in {} of {}: {}", count_of(unmatched.size(), "value"),
                  second_keys.title(), second_keys.table->file, some_shown(unmatched)),
      matches.empty() ? "check `key`, and that both tables write the names alike"
      : transposed    ? "add them there, with an empty label to leave them out; or name them under `drop`"
                      : "add them there, with an empty label to leave them out");
}

}  // namespace

Source joined(Source first, const RawTablePtr& second, const std::optional<std::string>& key) {
  if (!second->has_header) {
    throw InputError({second->file}, "the table of `join` needs a header that names its columns",
                     "add one, or set `header: true` under `join` if the first line is one");
  }
  first.key = first.transposed ? 0 : key_column(first.table, key, true);
  const std::size_t second_key = key_column(*second, key, false);
  const auto own = std::make_shared<const RawTable>(first.table);
  const std::vector<RowId> matches =
      match_rows({own, *first.key, first.locate}, {second, second_key}, first.transposed);

  std::vector<std::size_t> taken;
  std::vector<Piece> pieces;
  for (std::size_t j = 0; j < second->columns.size(); ++j) {
    if (j == second_key) continue;
    taken.push_back(j);
    pieces.push_back({{second, j}, matches});
  }
  const std::size_t width = own->columns.size();
  first.first_joined = width;
  first.table.has_header = true;
  append_columns(first.table, matches.size(), pieces);
  for (const std::string& note : second->notes) first.table.notes.push_back("joined table: " + note);

  first.locate = std::make_shared<const Locate>(
      [own, locate = first.locate, second, matches, width](std::size_t row, std::size_t column) {
        if (column >= width) return Column{second}.place(matches[row]);
        return Column{own, column, locate}.place(row);
      });
  first.table.spell = [now = std::make_shared<const RawTable>(first.table), second, matches, taken,
                       width](std::span<const std::size_t> columns) {
    std::vector<std::size_t> of_first;
    std::vector<std::size_t> of_second;
    for (const std::size_t j : columns)
      j < width ? of_first.push_back(j) : of_second.push_back(taken[j - width]);
    const std::vector<Column> firsts = as_spelled(now, of_first);
    const std::vector<Column> seconds = as_spelled(second, of_second);
    const std::vector<RowId> rows = first_rows(matches.size());
    std::vector<Piece> parts;
    auto next_first = firsts.begin();
    auto next_second = seconds.begin();
    for (const std::size_t j : columns)
      parts.push_back(j < width ? Piece{*next_first++, rows} : Piece{*next_second++, matches});
    RawTable spelled{now->file};
    append_columns(spelled, rows.size(), parts);
    return spelled;
  };
  return first;
}

}  // namespace cleave::tabular
