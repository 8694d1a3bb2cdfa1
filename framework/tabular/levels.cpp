#include "tabular/levels.hpp"

#include <cleave/unicode.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace cleave::tabular {
namespace {

// Numbers distinct cells in the order they come, by open addressing on their bits.
class CellNumbering {
 public:
  std::uint32_t number(double cell) {
    const auto bits = std::bit_cast<std::uint64_t>(cell);
    Slot& slot = slot_of(bits);
    if (slot.number != no_level) return slot.number;
    slot = {bits, count_};
    if (4 * std::size_t{++count_} > slots_.size()) grow();
    return count_ - 1;
  }

 private:
  struct Slot {
    std::uint64_t bits = 0;
    std::uint32_t number = no_level;
  };

  Slot& slot_of(std::uint64_t bits) {
    std::size_t place = ((bits ^ bits >> 32U) * 0x9e3779b97f4a7c15U) >> shift_;
    while (slots_[place].number != no_level && slots_[place].bits != bits)
      place = (place + 1) & (slots_.size() - 1);
    return slots_[place];
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    --shift_;
    for (const Slot& slot : old) {
      if (slot.number != no_level) slot_of(slot.bits) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(128);
  unsigned shift_ = 64 - 7;
  std::uint32_t count_ = 0;
};

std::optional<double> name_as_number(const std::string& text) {
  const std::optional<double> number = parse_number(text);
  return number && !may_lose_digits(*number) ? number : std::nullopt;
}

std::string tidy_word(std::string_view word) {
  std::string text = composed(trimmed(word));
  if (is_ascii(text)) return text;
  constexpr std::string_view no_break_space = "\u00a0";
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool space = std::string_view(text).substr(i).starts_with(no_break_space);
    text[kept++] = space ? ' ' : text[i];
    if (space) ++i;
  }
  return text.erase(kept);
}

std::string lookalike_key(std::string_view text) {
  if (text.size() > 1 && text.ends_with('.')) text.remove_suffix(1);
  return folded(text);
}

// Puts the levels in order, merges equal ones and removes those with no row.
void regroup(Levels& column) {
  std::vector<std::uint32_t> order;
  std::vector<double> numbers(column.levels.size());
  column.numeric = column.spelling == Spelling::unless_numeric;
  for (std::uint32_t i = 0; i < column.levels.size(); ++i) {
    if (column.levels[i].rows == 0) continue;
    order.push_back(i);
    const std::optional<double> number =
        column.numeric ? name_as_number(column.levels[i].text) : std::nullopt;
    column.numeric = number.has_value();
    numbers[i] = number.value_or(0);
  }
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return column.numeric ? numbers[a] < numbers[b] : column.levels[a].text < column.levels[b].text;
  });
  std::vector<Level> levels;
  std::vector<std::uint32_t> new_code(column.levels.size());
  for (const std::uint32_t i : order) {
    Level& level = column.levels[i];
    if (column.numeric) level.text = number_text(numbers[i]);
    if (!levels.empty() && levels.back().text == level.text) {
      levels.back().rows += level.rows;
      levels.back().first_row = std::min(levels.back().first_row, level.first_row);
    } else {
      levels.push_back(std::move(level));
    }
    new_code[i] = static_cast<std::uint32_t>(levels.size() - 1);
  }
  column.levels = std::move(levels);
  for (std::uint32_t& code : column.codes) code = code == no_level ? no_level : new_code[code];
}

// Returns whether any cell was a number.
bool append_column(Levels& all, const Column& column) {
  const std::size_t first_row = all.codes.size();
  const auto first_code = static_cast<std::uint32_t>(all.levels.size());
  all.codes.resize(first_row + column.table->rows(), no_level);
  CellNumbering numbering;
  bool any_number = false;
  column.for_each_run([&](std::size_t first, std::span<const double> cells) {
    for (std::size_t i = 0, row = first_row + first; i < cells.size(); ++i, ++row) {
      const bool number = !std::isnan(cells[i]);
      if (!number && !column.is_word(cells[i])) continue;
      const std::uint32_t code = all.codes[row] = first_code + numbering.number(cells[i]);
      if (code == all.levels.size()) {
        all.levels.push_back({number ? number_text(cells[i]) : tidy_word(column.word(cells[i])), 0, row});
        any_number = any_number || number;
      }
      ++all.levels[code].rows;
    }
  });
  return any_number;
}

// For each level, the commonest level that looks like it.
std::vector<std::size_t> commonest_lookalikes(const Levels& column) {
  std::unordered_map<std::string, std::size_t> commonest;
  std::vector<const std::size_t*> entries;
  for (std::size_t i = 0; i < column.levels.size(); ++i) {
    std::size_t& entry = commonest.try_emplace(lookalike_key(column.levels[i].text), i).first->second;
    if (column.levels[i].rows > column.levels[entry].rows) entry = i;
    entries.push_back(&entry);
  }
  std::vector<std::size_t> found(entries.size());
  std::transform(entries.begin(), entries.end(), found.begin(),
                 [](const std::size_t* entry) { return *entry; });
  return found;
}

}  // namespace

Spelling spelling_to_match(std::span<const std::string> known) {
  const auto is_plain_number = [](const std::string& text) {
    const std::optional<double> number = name_as_number(text);
    return number && number_text(*number) == text;
  };
  return std::all_of(known.begin(), known.end(), is_plain_number) ? Spelling::unless_numeric
                                                                  : Spelling::always;
}

std::size_t Levels::missing() const {
  return std::accumulate(levels.begin(), levels.end(), codes.size(),
                         [](std::size_t rest, const Level& level) { return rest - level.rows; });
}

std::vector<std::string> Levels::texts() const {
  std::vector<std::string> all(levels.size());
  std::transform(levels.begin(), levels.end(), all.begin(), [](const Level& level) { return level.text; });
  return all;
}

Levels read_levels(std::span<const Column> columns, Spelling spelling) {
  Levels all;
  all.spelling = spelling;
  for (const Column& column : columns) {
    if (append_column(all, column) && column.table->spell) all.lost_spelling = true;
    all.from_words = all.from_words || column.raw().has_words;
    all.zero_padded = all.zero_padded || column.raw().zero_padded;
  }
  regroup(all);
  return all;
}

void forget_cells(Levels& column, const Levels& gaps) {
  for (std::size_t row = 0; row < column.codes.size(); ++row) {
    if (gaps.codes[row] == no_level && column.codes[row] != no_level)
      --column.levels[std::exchange(column.codes[row], no_level)].rows;
  }
  regroup(column);
}

void keep_rows(Levels& column, std::span<const RowId> rows) {
  for (Level& level : column.levels) level.rows = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t code = column.codes[i] = column.codes[rows[i]];
    if (code != no_level && column.levels[code].rows++ == 0) column.levels[code].first_row = rows[i];
  }
  column.codes.resize(rows.size());
  regroup(column);
}

std::optional<std::pair<Level, Level>> find_lookalikes(const Levels& column) {
  if (column.numeric) return std::nullopt;
  const std::vector<std::size_t> commonest = commonest_lookalikes(column);
  for (std::size_t i = 0; i < commonest.size(); ++i) {
    if (commonest[i] != i) return std::pair(column.levels[commonest[i]], column.levels[i]);
  }
  return std::nullopt;
}

void merge_lookalikes(Levels& column) {
  const std::vector<std::size_t> commonest = commonest_lookalikes(column);
  for (std::size_t i = 0; i < commonest.size(); ++i) column.levels[i].text = column.levels[commonest[i]].text;
  regroup(column);
}

ValueFinder::ValueFinder(std::span<const std::string> values, bool accept_lookalikes)
    : numeric_(spelling_to_match(values) == Spelling::unless_numeric) {
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    exact_.emplace(values[i], i);
    if (!accept_lookalikes) continue;
    const auto entry = loose_.emplace(lookalike_key(values[i]), i);
    if (!entry.second) entry.first->second = no_level;
  }
}

std::uint32_t ValueFinder::find(const std::string& text) const {
  std::optional<double> number = numeric_ ? name_as_number(text) : std::nullopt;
  if (numeric_ && !number) number = parse_number(text, DecimalMark::comma);
  const auto exact = exact_.find(number ? number_text(*number) : tidy_word(text));
  if (exact != exact_.end()) return exact->second;
  const auto loose = loose_.find(lookalike_key(text));
  return loose == loose_.end() ? no_level : loose->second;
}

}  // namespace cleave::tabular
