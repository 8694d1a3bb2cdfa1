#include "tabular/header_lines.hpp"

#include "tabular/column_names.hpp"
#include "tabular/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace cleave::tabular {
namespace {

// Qualtrics and Orange write two.
constexpr std::size_t most_further_lines = 3;

// Each of the joined files may have begun with a byte-order mark.
std::string header_key(std::string_view text) {
  if (text.starts_with("\ufeff")) text.remove_prefix(std::string_view("\ufeff").size());
  if (text.size() > 1 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
  const std::optional<double> number = parse_number(trimmed(text));
  return number ? number_text(*number) : is_missing_marker(trimmed(text)) ? "" : folded(trimmed(text));
}

std::vector<std::string> row_keys(const RawTablePtr& table, std::size_t row) {
  std::vector<std::string> keys;
  for (const double cell : cells_in_row(*table, row))
    keys.push_back(header_key(Column{table, keys.size()}.text(cell)));
  return keys;
}

// How a row of words compares with the rows below it.
struct LineEvidence {
  std::size_t over_numbers = 0;
  std::size_t strangers = 0;  // over a column whose few words repeat often
  bool is_data = false;       // it has a number, or a word that comes again
};

LineEvidence weigh_line(const RawTablePtr& table, std::size_t line, std::span<const RowId> repeated_headers) {
  const std::size_t rows_to_see = std::clamp<std::size_t>(200'000 / table->columns.size(), 16, 200);
  const std::vector<double> cells = cells_in_row(*table, line);
  if (std::any_of(cells.begin(), cells.end(), [](double cell) { return !std::isnan(cell); }))
    return {.is_data = true};
  std::vector<std::vector<double>> below;
  // The lines of a joined file would make their words familiar.
  const std::size_t end = repeated_headers.empty() ? table->rows() : repeated_headers.front();
  for (std::size_t row = line + 1; row < end && below.size() < rows_to_see; ++row)
    below.push_back(cells_in_row(*table, row));
  LineEvidence evidence;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    const Column column{table, j};
    if (!column.is_word(cells[j])) continue;
    std::unordered_set<std::string_view> different;
    std::size_t words = 0;
    std::size_t numbers = 0;
    for (const std::vector<double>& row : below) {
      numbers += std::isnan(row[j]) ? 0 : 1;
      words += column.is_word(row[j]) ? 1 : 0;
      if (column.is_word(row[j])) different.insert(column.word(row[j]));
    }
    // A dot or a dash is a gap.
    if (different.contains(column.word(cells[j])) ||
        column.word(cells[j]).find_first_not_of(".*_") == std::string::npos)
      return {.is_data = true};
    const bool worded =
        column.word(cells[j]).find_first_of("0123456789") != 0 && column.word(cells[j]) != "-";
    evidence.over_numbers += worded && numbers > words && words < most_further_lines ? 1 : 0;
    evidence.strangers += words > numbers && words >= 4 * different.size() ? 1 : 0;
  }
  return evidence;
}

// Of two lines of words the upper may be a title. Names are shorter than questions, and differ where types do
// not.
bool upper_line_names_columns(const RawTablePtr& table, const std::optional<std::string>& label) {
  std::vector<std::string> lower = row_keys(table, 0);
  std::size_t longer = 0;
  for (std::size_t j = 0; j < lower.size(); ++j) {
    const std::string name = header_key(table->columns[j].name);
    if (label ? name == header_key(*label) : is_label_name(name)) return true;
    if (j > 0 && name.empty() && !lower[j].empty()) return false;
    longer += lower[j].size() > name.size() && lower[j].find(' ') != std::string::npos ? 1 : 0;
  }
  std::erase(lower, "");
  return 2 * longer > lower.size() || std::unordered_set(lower.begin(), lower.end()).size() < lower.size();
}

bool is_second_header(const RawTablePtr& table, const LineEvidence& evidence,
                      const std::optional<std::string>& label) {
  const std::size_t signs = evidence.over_numbers + evidence.strangers;
  if (evidence.is_data || signs < 2) return false;
  // A word among numbers is refused later, where the remedies are given.
  if (evidence.over_numbers > 0) return upper_line_names_columns(table, label);
  if (signs > 2 && upper_line_names_columns(table, label)) return true;
  const Column first{table, 0};
  first.refuse(0, "and the others have words here that no row below has, so this may be a second header line",
               "delete the line, or move it further down if it is a row" + first.skip_remedy(0));
}

// Orange marks the label in its third line.
void refuse_marked_label(const RawTablePtr& table, std::size_t line) {
  const std::vector<std::string> keys = row_keys(table, line);
  const auto marked = static_cast<std::size_t>(std::find(keys.begin(), keys.end(), "class") - keys.begin());
  if (marked + 1 >= keys.size() || folded(table->columns[marked].name) == "class") return;
  Column{table, marked}.refuse(line, "is marked as the class in this further header line",
                               "name the label under `label`");
}

}  // namespace

std::vector<RowId> find_repeated_headers(const RawTablePtr& table) {
  // Such a row leaves a word in every column that has a word for a name.
  std::optional<std::size_t> probe;
  for (std::size_t j = 0; j < table->columns.size(); ++j) {
    const std::string_view name = trimmed(table->columns[j].name);
    if (is_missing_marker(name) || parse_number(name) || parse_number(name, DecimalMark::comma)) continue;
    if (!table->columns[j].has_words) return {};
    probe = j;
  }
  if (!probe) return {};
  std::vector<std::string> names;
  for (const RawColumn& column : table->columns) names.push_back(header_key(column.name));
  std::vector<std::string> sorted_names = names;
  std::sort(sorted_names.begin(), sorted_names.end());

  const Column column{table, *probe};
  const std::vector<double> cells = column.cells();
  std::unordered_map<std::uint64_t, bool> is_name;
  std::vector<RowId> found;
  for (RowId row = 0; row < cells.size(); ++row) {
    if (!column.is_word(cells[row])) continue;
    const auto [known, is_new] = is_name.try_emplace(std::bit_cast<std::uint64_t>(cells[row]));
    if (is_new)
      known->second =
          std::binary_search(sorted_names.begin(), sorted_names.end(), header_key(column.word(cells[row])));
    if (!known->second) continue;
    std::vector<std::string> keys = row_keys(table, row);
    if (keys == names) found.push_back(row);
    if (keys == names) continue;
    std::sort(keys.begin(), keys.end());
    if (keys == sorted_names) {
      column.refuse(row, "and the others are named again here, in another order",
                    "give the joined files' columns the same order");
    }
  }
  return found;
}

std::vector<std::string> find_header_words(const RawTablePtr& table, std::span<const RowId> repeated_headers,
                                           const std::optional<std::string>& label) {
  std::vector<std::string> words;
  for (std::size_t line = 0; table->has_header && line < std::min(most_further_lines, table->rows());
       ++line) {
    const LineEvidence evidence = weigh_line(table, line, repeated_headers);
    const bool continues = !evidence.is_data && evidence.over_numbers + evidence.strangers > 0;
    if (line == 0 ? !is_second_header(table, evidence, label) : !continues) break;
    if (line > 0 && !label) refuse_marked_label(table, line);
    const std::vector<std::string> keys = row_keys(table, line);
    words.insert(words.end(), keys.begin(), keys.end());
  }
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  std::erase(words, "");
  return words;
}

std::vector<RowId> all_header_rows(const RawTablePtr& table, std::span<const RowId> repeated_headers,
                                   std::span<const std::string> header_words) {
  std::vector<RowId> rows;
  const auto take_lines_from = [&](RowId row) {
    for (; !header_words.empty() && row < table->rows(); ++row) {
      std::vector<std::string> keys = row_keys(table, row);
      std::erase(keys, "");
      const auto is_known = [&](const std::string& key) {
        return std::binary_search(header_words.begin(), header_words.end(), key);
      };
      if (keys.empty() || !std::all_of(keys.begin(), keys.end(), is_known)) return;
      rows.push_back(row);
    }
  };
  take_lines_from(0);
  for (const RowId row : repeated_headers) {
    if (!rows.empty() && rows.back() >= row) continue;
    rows.push_back(row);
    take_lines_from(row + 1);
  }
  return rows;
}

}  // namespace cleave::tabular
