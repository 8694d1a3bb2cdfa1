#include "csv_header.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <unordered_set>

namespace cleave::files {
namespace {

// How the top cells compare with the columns below them.
struct HeaderEvidence {
  std::size_t words_over_numbers = 0;
  std::size_t new_words = 0;       // over a column of repeated words
  std::size_t repeated_words = 0;  // that occur again in their column
  std::vector<double> numbers;     // over columns of numbers
  std::size_t whole_over_fractions = 0;
  std::size_t typical_numbers = 0;  // within the range of their column
  bool has_stranger = false;        // a new word, over a column whose few words all repeat often
  bool names_label = false;
  bool has_typo = false;  // a word over numbers has no letter, as in 1.2.3
};

std::optional<double> any_number(std::string_view cell) {
  const std::optional<double> number = parse_number(cell);
  return number ? number : parse_number(cell, DecimalMark::comma);
}

bool is_written_whole(std::string_view cell) {
  return cell.find_first_not_of("0123456789") == std::string_view::npos;
}

// With a margin of the range's own width on each side, since a few rows show only part of it.
bool is_within_range(double number, std::span<const std::string_view> cells) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const std::string_view cell : cells) {
    low = std::min(low, any_number(cell).value_or(low));
    high = std::max(high, any_number(cell).value_or(high));
  }
  return number >= low - (high - low) && number <= high + (high - low);
}

void weigh_words(const std::string& top, const std::vector<std::string_view>& column,
                 HeaderEvidence& evidence) {
  if (std::find(column.begin(), column.end(), top) != column.end()) {
    ++evidence.repeated_words;
    return;
  }
  const std::size_t values = std::unordered_set(column.begin(), column.end()).size();
  if (values > 0 && 2 * values <= column.size()) ++evidence.new_words;
  if (values > 0 && 10 * values <= column.size()) evidence.has_stranger = true;
}

void weigh_column(const std::string& top, const std::vector<std::string_view>& column,
                  HeaderEvidence& evidence) {
  const std::string name = folded(top);
  const bool label = name == "class" || name == "label" || name == "target";
  evidence.names_label =
      evidence.names_label || (label && std::count(column.begin(), column.end(), top) == 0);
  const std::span first_cells = std::span(column).first(std::min<std::size_t>(column.size(), 15));
  const auto numbers =
      static_cast<std::size_t>(std::count_if(first_cells.begin(), first_cells.end(), could_be_number));
  if (2 * numbers <= first_cells.size()) return weigh_words(top, column, evidence);
  if (const std::optional<double> number = any_number(top)) {
    evidence.numbers.push_back(*number);
    evidence.typical_numbers += is_within_range(*number, first_cells) ? 1 : 0;
    const bool fractions = 5 * static_cast<std::size_t>(
                                   std::count_if(first_cells.begin(), first_cells.end(), is_written_whole)) <
                           numbers;
    evidence.whole_over_fractions += is_written_whole(top) && fractions ? 1 : 0;
  } else {
    ++evidence.words_over_numbers;
    evidence.has_typo = evidence.has_typo || std::none_of(top.begin(), top.end(), [](unsigned char c) {
                          return std::isalpha(c) != 0 || c >= 0x80;
                        });
  }
}

// Folding also takes off the byte-order mark of a file that was joined on.
bool same_name(const std::string& name, std::string_view cell) {
  std::string other = folded(cell);
  if (other.size() > 1 && other.front() == '"' && other.back() == '"')
    other = other.substr(1, other.size() - 2);
  return folded(name) == other;
}

HeaderEvidence weigh(std::span<const std::string> cells, std::span<const SampleRow> below) {
  HeaderEvidence evidence;
  std::vector<std::string_view> column;
  // Where files were joined, the header comes again now and then.
  std::vector<const SampleRow*> rows;
  std::vector<const SampleRow*> others;
  for (const SampleRow& row : below) {
    if (row.cells.size() != cells.size()) continue;
    rows.push_back(&row);
    if (!std::equal(cells.begin(), cells.end(), row.cells.begin(), same_name)) others.push_back(&row);
  }
  if (5 * others.size() >= 4 * rows.size() && std::none_of(cells.begin(), cells.end(), could_be_number))
    rows = std::move(others);
  // The ends of a wide table tell enough.
  constexpr std::size_t each_end = 200;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (is_missing_marker(cells[j]) || (j >= each_end && j + each_end < cells.size())) continue;
    column.clear();
    for (const SampleRow* row : rows) {
      if (!is_missing_marker(row->cells[j])) column.push_back(row->cells[j]);
    }
    weigh_column(cells[j], column, evidence);
  }
  return evidence;
}

// pandas calls columns 0, 1, 2..., perhaps with a label column called 0 after them.
bool is_numbering(std::span<const std::string> cells, const HeaderEvidence& evidence) {
  if (!cells.empty() && cells.front().empty()) cells = cells.subspan(1);
  const std::size_t first = !cells.empty() && cells.front() == "1" ? 1 : 0;
  std::size_t run = 0;
  while (run < cells.size() && cells[run] == std::to_string(first + run)) ++run;
  const bool all = run == cells.size() || (run + 1 == cells.size() && cells.back() == "0");
  return all &&
         (run >= 6 || (run >= 2 && evidence.whole_over_fractions >= 2 && evidence.repeated_words == 0));
}

// Wavelengths and years come in order, and gene numbers are whole above measurements that are not.
bool numbers_are_names(const HeaderEvidence& evidence) {
  const std::vector<double>& numbers = evidence.numbers;
  const bool rising =
      std::adjacent_find(numbers.begin(), numbers.end(), std::greater_equal()) == numbers.end();
  const bool falling = std::adjacent_find(numbers.begin(), numbers.end(), std::less_equal()) == numbers.end();
  const bool unlike_their_columns = numbers.size() >= 2 && 2 * evidence.typical_numbers < numbers.size();
  if (rising || falling) return unlike_their_columns || numbers.size() >= 10;
  return unlike_their_columns && evidence.whole_over_fractions == numbers.size();
}

bool are_consecutive(const std::vector<double>& numbers) {
  const bool enough = numbers.size() >= 3 || (numbers.size() == 2 && numbers.front() == 0);
  return enough && std::adjacent_find(numbers.begin(), numbers.end(),
                                      [](double a, double b) { return b != a + 1; }) == numbers.end();
}

HeaderVerdict judge_with_numbers(const HeaderEvidence& evidence, bool may_ask) {
  const std::size_t words = evidence.words_over_numbers + evidence.new_words;
  const std::size_t as_data = evidence.numbers.size() + evidence.repeated_words;
  if (evidence.words_over_numbers > 0 && words > as_data) return HeaderVerdict::yes;
  if (words == 0 || evidence.has_typo || evidence.repeated_words > 0) return HeaderVerdict::no;
  if (numbers_are_names(evidence) || are_consecutive(evidence.numbers)) return HeaderVerdict::yes;
  // Read as data, a word over numbers is refused later, but a stranger would pass for a class of one row.
  const bool in_doubt = may_ask && evidence.has_stranger && evidence.words_over_numbers == 0 &&
                        std::all_of(evidence.numbers.begin(), evidence.numbers.end(),
                                    [](double n) { return n == std::floor(n); });
  return in_doubt ? HeaderVerdict::unsure : HeaderVerdict::no;
}

}  // namespace

bool has_known_names(std::span<const std::string> cells, const Precedent& training) {
  std::unordered_set<std::string> known;
  for (const std::string& name : training.names) known.insert(folded(name));
  known.erase("");
  const std::size_t enough = std::max<std::size_t>(1, (std::min(cells.size(), known.size()) + 1) / 2);
  std::size_t found = 0;
  std::size_t numbers = 0;
  for (const std::string& cell : cells) {
    if (known.erase(folded(cell)) == 0) continue;
    ++found;
    numbers += could_be_number(cell) ? 1 : 0;
  }
  // A row of small numbers could match numbered columns by chance.
  return found >= enough && (numbers < found || found + 1 >= training.names.size());
}

bool is_surely_header(std::span<const std::string> cells, std::span<const SampleRow> below,
                      const Precedent* training) {
  const HeaderEvidence evidence = weigh(cells, below);
  return evidence.words_over_numbers > 0 && evidence.numbers.empty() && evidence.repeated_words == 0 &&
         (evidence.names_label || (training != nullptr && has_known_names(cells, *training)));
}

HeaderVerdict judge_header(std::span<const std::string> cells, std::span<const SampleRow> below,
                           const Precedent* training) {
  if (training != nullptr && has_known_names(cells, *training)) return HeaderVerdict::yes;
  const HeaderEvidence evidence = weigh(cells, below);
  if (evidence.names_label || is_numbering(cells, evidence)) return HeaderVerdict::yes;
  if (evidence.words_over_numbers + evidence.numbers.size() > 0)
    return judge_with_numbers(evidence, training == nullptr);
  // Nothing but text. A few rows to predict say too little, and their header would have been known.
  const bool may_be = training == nullptr && std::none_of(cells.begin(), cells.end(), could_be_number);
  return may_be && evidence.new_words >= evidence.repeated_words ? HeaderVerdict::yes : HeaderVerdict::no;
}

}  // namespace cleave::files
