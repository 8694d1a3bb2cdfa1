#include "tabular/word_counts.hpp"

#include <cleave/sparse_cells.hpp>
#include <cleave/tokens.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace cleave::tabular {
namespace {

// Numbers terms in the order they come, by open addressing. Their letters lie in one piece of memory.
class TermNumbering {
 public:
  std::size_t size() const { return starts_.size() - 1; }
  std::string_view term(std::uint32_t number) const {
    return {letters_.data() + starts_[number], starts_[number + 1] - starts_[number]};
  }

  std::uint32_t find(std::string_view text) const { return slots_[place_of(text, hash_of(text))].number; }

  std::uint32_t add(std::string_view text) {
    const std::uint32_t hash = hash_of(text);
    Slot& slot = slots_[place_of(text, hash)];
    if (slot.number != no_level) return slot.number;
    const auto number = static_cast<std::uint32_t>(size());
    slot = {hash, number};
    starts_.push_back(letters_.append(text).size());
    if (2 * size() > slots_.size()) grow();
    return number;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = no_level;
  };

  static std::uint32_t hash_of(std::string_view text) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
  }

  std::size_t place_of(std::string_view text, std::uint32_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = hash & mask;
    while (slots_[place].number != no_level &&
           (slots_[place].hash != hash || term(slots_[place].number) != text))
      place = (place + 1) & mask;
    return place;
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    for (const Slot& slot : old) {
      if (slot.number != no_level) slots_[place_of(term(slot.number), slot.hash)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  std::string letters_;
  std::vector<std::size_t> starts_{0};
};

template <class Visit>
void for_each_term(std::string_view text, std::size_t ngrams, Visit visit) {
  const std::string all = words_of(text);
  for (std::string_view words = all; !words.empty();) {
    const std::size_t first_end = words.find(' ');
    for (std::size_t count = 1, end = first_end; end != std::string_view::npos;
         end = words.find(' ', end + 1)) {
      visit(words.substr(0, end));
      if (count++ >= ngrams) break;
    }
    words.remove_prefix(first_end + 1);
  }
}

// The terms of each text as their numbers, with repeats.
struct TermLists {
  std::vector<std::size_t> ends;
  std::vector<std::uint32_t> numbers;

  SparseRows counted(std::size_t terms) {
    SparseRows::Cells cells;
    cells.columns.reserve(numbers.size());
    cells.values.reserve(numbers.size());
    std::size_t first = 0;
    for (const std::size_t end : ends) {
      std::sort(numbers.data() + first, numbers.data() + end);
      for (; first < end; ++first) cells.add(numbers[first], 1);
      cells.end_row();
    }
    tidy_rows(cells);
    return {terms, std::move(cells)};
  }
};

std::vector<std::uint32_t> in_order_of_bytes(const TermNumbering& terms) {
  // The first eight bytes settle most comparisons without a look at the letters.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed(terms.size());
  for (std::uint32_t number = 0; number < keyed.size(); ++number) {
    const std::string_view term = terms.term(number);
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < sizeof key; ++i)
      key = key << 8U | (i < term.size() ? static_cast<unsigned char>(term[i]) : 0U);
    keyed[number] = {key, number};
  }
  std::sort(keyed.begin(), keyed.end(), [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : terms.term(a.second) < terms.term(b.second);
  });
  std::vector<std::uint32_t> order(keyed.size());
  std::transform(keyed.begin(), keyed.end(), order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

}  // namespace

WordCounts count_words(const Column& column, const Levels& texts, std::size_t ngrams) {
  TermNumbering found;
  TermLists lists;
  for (const Level& level : texts.levels) {
    for_each_term(level.text, ngrams,
                  [&](std::string_view term) { lists.numbers.push_back(found.add(term)); });
    lists.ends.push_back(lists.numbers.size());
    if (found.size() <= max_sparse_columns) continue;
    column.refuse(
        fmt::format("has more than the limit of {} different words or runs of words", max_sparse_columns),
        "lower `ngrams`, or take a sample of the rows");
  }
  if (found.size() == 0) {
    column.refuse("is named under `text`, but has no word of two letters or more",
                  "name it under `categorical` or `drop` instead");
  }
  std::vector<std::string> terms;
  terms.reserve(found.size());
  std::vector<std::uint32_t> places(found.size());
  for (const std::uint32_t number : in_order_of_bytes(found)) {
    places[number] = static_cast<std::uint32_t>(terms.size());
    terms.emplace_back(found.term(number));
  }
  for (std::uint32_t& number : lists.numbers) number = places[number];
  return {std::move(terms), lists.counted(found.size())};
}

SparseRows count_known_words(const Levels& texts, std::span<const std::string> terms, std::size_t ngrams) {
  TermNumbering known;
  for (const std::string& term : terms) known.add(term);
  TermLists lists;
  for (const Level& level : texts.levels) {
    for_each_term(level.text, ngrams, [&](std::string_view term) {
      if (const std::uint32_t number = known.find(term); number != no_level) lists.numbers.push_back(number);
    });
    lists.ends.push_back(lists.numbers.size());
  }
  return lists.counted(terms.size());
}

bool holds_sentences(const Levels& column) {
  constexpr std::size_t least_mean_words = 4;
  constexpr std::size_t enough_values = 200;
  if (2 * column.levels.size() <= column.codes.size() - column.missing()) return false;
  const std::size_t tried = std::min(enough_values, column.levels.size());
  std::size_t words = 0;
  for (std::size_t i = 0; i < tried; ++i)
    for_each_term(column.levels[i * column.levels.size() / tried].text, 1,
                  [&](std::string_view) { ++words; });
  return tried > 0 && words >= least_mean_words * tried;
}

}  // namespace cleave::tabular
