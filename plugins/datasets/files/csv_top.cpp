#include "csv_top.hpp"

#include "csv_header.hpp"

#include <algorithm>
#include <set>

namespace cleave::files {
namespace {

using Names = std::vector<std::string>;

class TopFinder {
 public:
  TopFinder(const Input& text, const CsvSample& sample, char separator, std::optional<bool> header,
            const Precedent* training)
      : text_(text),
        header_(header),
        sample_(sample),
        rows_(sample.rows),
        separator_(separator),
        training_(training),
        used_(sample.width) {
    // Titles, and a header with its spare separator, come first.
    for (const SampleRow& row : rows_.subspan(rows_.size() / 2)) {
      for (std::size_t j = 0; row.cells.size() == used_.size() && j < used_.size(); ++j) {
        if (!row.cells[j].empty()) used_[j] = true;
      }
    }
  }

  TableTop find() const {
    // A complete header makes a title of everything above it.
    auto complete =
        std::find_if(rows_.begin(), rows_.end(), [&](const SampleRow& row) { return is_complete(row); });
    if (is_wide_title({complete, rows_.end()})) ++complete;
    const auto first =
        std::find_if(rows_.begin(), rows_.end() - 1, [&](const SampleRow& row) { return !is_title(row); });
    if (header_ == false) return {&*first, std::nullopt};
    if (complete != rows_.end()) {
      if (auto names = header_in(*complete, {complete + 1, rows_.end()}))
        return {&*complete, std::move(names)};
    }
    if (const std::optional<std::size_t> j = lone_word(*first); j && !header_ && !recurs(*first, *j)) {
      throw InputError({text_.file, first->start.line}, "this line could be a title or a row of data",
                       "pass over a title with `skip`, or set `header: false` if it is a row");
    }
    if (first != complete) {
      if (auto names = header_in(*first, {first + 1, rows_.end()})) return {&*first, std::move(names)};
    }
    if (sample_.comment && first == rows_.begin()) {
      if (auto names = header_in(*sample_.comment, rows_)) return {&*sample_.comment, std::move(names)};
    }
    return {&*first, header_ == true ? fitted(*first, {first + 1, rows_.end()}) : std::nullopt};
  }

 private:
  bool is_complete(const SampleRow& row) const {
    if (row.broken || row.cells.size() < used_.size()) return false;
    for (std::size_t j = 1; j < row.cells.size(); ++j) {
      if (j < used_.size() ? used_[j] && row.cells[j].empty() : !row.cells[j].empty()) return false;
    }
    return true;
  }

  // Whether the first of the rows only seems a header, since the second is one.
  bool is_wide_title(std::span<const SampleRow> rows) const {
    if (rows.size() < 3 || !is_complete(rows[1])) return false;
    const std::span<const SampleRow> below = rows.subspan(2);
    const bool known = training_ != nullptr && has_known_names(rows[0].cells, *training_);
    return !known && is_surely_header(rows[1].cells, below, training_) &&
           !is_surely_header(rows[0].cells, below, training_);
  }

  bool recurs(const SampleRow& row, std::size_t j) const {
    return !row.cells[j].empty() && std::any_of(rows_.begin(), rows_.end(), [&](const SampleRow& other) {
      return &other != &row && other.cells.size() == used_.size() && other.cells[j] == row.cells[j];
    });
  }

  bool holds_text(std::size_t j) const {
    std::size_t words = 0;
    std::size_t numbers = 0;
    for (const SampleRow& row : rows_.subspan(rows_.size() / 2)) {
      if (row.cells.size() == used_.size() && !is_missing_marker(row.cells[j]))
        ++(could_be_number(row.cells[j]) ? numbers : words);
    }
    return words > numbers;
  }

  // The column of a line's one word, if the rest is empty cells, as a spreadsheet pads a title.
  std::optional<std::size_t> lone_word(const SampleRow& row) const {
    if (training_ != nullptr || row.broken || row.cells.size() != used_.size() ||
        std::count(used_.begin(), used_.end(), true) <= 2)
      return std::nullopt;
    const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
    const auto word = std::find_if(row.cells.begin(), row.cells.end(), is_filled);
    if (std::count_if(word, row.cells.end(), is_filled) != 1 || could_be_number(*word)) return std::nullopt;
    return static_cast<std::size_t>(word - row.cells.begin());
  }

  bool is_title(const SampleRow& row) const {
    if (row.broken || could_be_number(row.cells.front()) || recurs(row, 0)) return false;
    if (training_ != nullptr && has_known_names(row.cells, *training_)) return false;
    if (row.cells.size() == used_.size()) {
      // Titles start at the margin. Elsewhere, a word among text may be all that is known of a row.
      const std::optional<std::size_t> j = lone_word(row);
      return j && (*j == 0 || !holds_text(*j));
    }
    const auto numbers =
        static_cast<std::size_t>(std::count_if(row.cells.begin(), row.cells.end(), could_be_number));
    if (2 * numbers > row.cells.size() || (row.cells.size() > 1 && fitted(row, rows_))) return false;
    return 2 * row.cells.size() <= used_.size() || separator_ == blanks;
  }

  // R writes no name above its row names, which are all different and never fractions.
  bool starts_with_row_names(std::span<const SampleRow> below) const {
    std::set<std::string_view> seen;
    return std::all_of(below.begin(), below.end(), [&](const SampleRow& row) {
      const std::string& cell = row.cells.front();
      const bool fraction = could_be_number(cell) && cell.find_first_of(".,") != std::string::npos;
      return row.cells.size() != used_.size() || (!fraction && seen.insert(cell).second);
    });
  }

  // The cells as one name for each column, if they can be.
  std::optional<Names> fitted(const SampleRow& row, std::span<const SampleRow> below) const {
    Names names = row.cells;
    while (names.size() > used_.size() && names.back().empty()) names.pop_back();
    while (names.size() < used_.size() && !used_[names.size()] && !used_.back()) names.emplace_back();
    if (names.size() + 1 == used_.size() && starts_with_row_names(below)) names.emplace(names.begin());
    return names.size() == used_.size() && !row.broken ? std::optional(std::move(names)) : std::nullopt;
  }

  std::optional<Names> header_in(const SampleRow& row, std::span<const SampleRow> below) const {
    std::optional<Names> names = fitted(row, below);
    const HeaderVerdict verdict = names ? judge_header(*names, below, training_) : HeaderVerdict::no;
    if (verdict == HeaderVerdict::unsure && !header_) {
      throw InputError({text_.file, row.start.line}, "this line could be a header or a row of data",
                       "set `header` to true or false");
    }
    return verdict == HeaderVerdict::no ? std::nullopt : std::move(names);
  }

  const Input& text_;
  std::optional<bool> header_;
  const CsvSample& sample_;
  std::span<const SampleRow> rows_;
  char separator_;
  const Precedent* training_;
  std::vector<bool> used_;  // for each column, whether it holds anything
};

}  // namespace

const SampleRow* find_lone_name(const CsvSample& sample, const Precedent& training) {
  constexpr std::size_t most_titles = 8;
  for (const SampleRow& row : std::span(sample.rows).first(std::min(sample.rows.size(), most_titles + 1))) {
    if (sample.width == 1 && !row.broken && has_known_names(row.cells, training)) return &row;
  }
  return nullptr;
}

TableTop find_top(const Input& text, const CsvSample& sample, char separator, std::optional<bool> header,
                  const Precedent* training) {
  if (const SampleRow* name =
          training != nullptr && header != false ? find_lone_name(sample, *training) : nullptr)
    return {name, std::vector{name->cells.front()}};
  return TopFinder(text, sample, separator, header, training).find();
}

}  // namespace cleave::files
