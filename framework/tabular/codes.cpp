#include "tabular/codes.hpp"

#include <algorithm>

namespace cleave::tabular {
namespace {

bool has_fractions(const Levels& numbers) {
  return std::any_of(numbers.levels.begin(), numbers.levels.end(),
                     [](const Level& level) { return level.text.find('.') != std::string::npos; });
}

// The digits that make a code of a number, whose shortest form is given. Among whole numbers ".0" is none of
// them.
std::string code_digits(std::string text, std::string_view shortest, bool among_fractions) {
  if (text.starts_with('+') || text.starts_with('-')) text.erase(0, 1);
  if (shortest.starts_with('-')) shortest.remove_prefix(1);
  std::replace(text.begin(), text.end(), ',', '.');
  if (text.starts_with('.')) text.insert(0, "0");
  if (!among_fractions) text = text.substr(0, text.find('.'));
  const bool plain = text.find_first_not_of("0123456789.") == std::string::npos &&
                     parse_number(text) == parse_number(shortest);
  return plain ? text : std::string(shortest);
}

}  // namespace

bool spelling_matters(const Levels& read, Padding padding) {
  if (!read.numeric) return read.lost_spelling;
  const bool may_be_padded = padding == Padding::tells_apart && (read.zero_padded || read.from_words);
  return (read.lost_spelling || read.from_words) && (may_be_padded || has_fractions(read));
}

Levels with_spelling(Levels read, Levels spelled, std::size_t rows_to_judge) {
  forget_cells(spelled, read);
  if (!read.numeric) return spelled;
  const bool among_fractions = has_fractions(read);
  std::vector<std::uint32_t> first_spellings(read.levels.size(), no_level);
  std::vector<bool> judged(spelled.levels.size());
  for (std::size_t row = 0; row < rows_to_judge; ++row) {
    const std::uint32_t spelling = spelled.codes[row];
    if (spelling == no_level || judged[spelling]) continue;
    judged[spelling] = true;
    std::uint32_t& first = first_spellings[read.codes[row]];
    if (first == no_level) first = spelling;
    const auto digits = [&](std::uint32_t level) {
      return code_digits(spelled.levels[level].text, read.levels[read.codes[row]].text, among_fractions);
    };
    if (first == spelling || digits(first) == digits(spelling)) continue;
    spelled.twin_codes = {spelled.levels[first], spelled.levels[spelling]};
    return spelled;
  }
  return read;
}

Levels read_names(std::span<const Column> columns, Padding padding, std::span<const RowId> kept,
                  Spelling spelling) {
  Levels read = read_levels(columns, spelling);
  if (!kept.empty()) keep_rows(read, kept);
  if (!spelling_matters(read, padding)) return read;
  std::vector<Column> again;
  for (const Column& column : columns) again.push_back(as_spelled(column.table, {&column.index, 1}).front());
  Levels spelled = read_levels(again, Spelling::always);
  if (!kept.empty()) keep_rows(spelled, kept);
  // A second file may write its numbers in another way.
  std::size_t first_file = columns.front().table->rows();
  if (!kept.empty())
    first_file =
        static_cast<std::size_t>(std::lower_bound(kept.begin(), kept.end(), first_file) - kept.begin());
  return with_spelling(std::move(read), std::move(spelled), first_file);
}

}  // namespace cleave::tabular
