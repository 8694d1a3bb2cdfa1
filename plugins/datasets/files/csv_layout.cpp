#include "csv.hpp"
#include "csv_cursor.hpp"
#include "csv_header.hpp"
#include "csv_sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cleave::files {
namespace {

using Names = std::vector<std::string>;

// Excel's first line, such as sep=;
std::optional<char> take_separator_hint(const Input& text, Place& place) {
  const std::string_view rest = text.bytes.substr(place.offset);
  const std::string_view line = rest.substr(rest.starts_with('"') ? 1 : 0, 5);
  if (line.size() < 5 || folded(line.substr(0, 4)) != "sep=" ||
      std::string_view(",;\t|: ").find(line[4]) == std::string_view::npos)
    return std::nullopt;
  take_line(text, place);
  return line[4];
}

// Finds where the table starts among titles and comments, and whether it starts with a header.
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

  struct Top {
    const SampleRow* row;
    std::optional<Names> names;
  };

  Top find() const {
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

// For a file of one column: ASCII's unit separator, which no one types.
constexpr char no_separator = '\x1f';

const Value* training_trait(const Precedent* training, const char* name) {
  return training != nullptr && training->dialect.is_map() ? training->dialect.find(name) : nullptr;
}

// Below the name of one training column, the comma in 1,5 or in a sentence is no separator.
bool is_one_known_column(const Input& text, Place start, const Precedent& training, bool has_free_text) {
  constexpr std::size_t rows_to_read = 60;
  const std::vector<SampleRow> rows = take_sample(text, start, no_separator, rows_to_read).rows;
  const auto name = std::find_if(rows.begin(), rows.end(), [&](const SampleRow& row) {
    return !row.broken && has_known_names(row.cells, training);
  });
  if (name == rows.end()) return false;
  return (has_free_text && name == rows.begin()) ||
         std::all_of(name + 1, rows.end(), [](const SampleRow& row) {
           return could_be_number(row.cells.front()) || is_missing_marker(row.cells.front());
         });
}

char choose_separator(const Input& text, Place start, const CsvOptions& options, const Precedent* training) {
  const bool has_free_text = options.has_free_text || training_trait(training, "free_text") != nullptr;
  const char separator = detect_separator(text, start, !has_free_text);
  const bool in_doubt = training != nullptr && (separator == ',' || has_free_text);
  return in_doubt && is_one_known_column(text, start, *training, has_free_text) ? no_separator : separator;
}

DecimalMark training_decimal_mark(const Precedent* training) {
  const Value* mark = training_trait(training, "decimal");
  if (mark == nullptr) return DecimalMark::unknown;
  return mark->is_word("comma") ? DecimalMark::comma : DecimalMark::point;
}

// The file's own mark. The training file's only settles a doubt.
DecimalMark choose_decimal_mark(const Input& text, const DecimalEvidence& evidence, const Precedent* training,
                                std::vector<std::string>& notes) {
  if (evidence.doubt.empty()) return evidence.mark;
  const DecimalMark mark = training_decimal_mark(training);
  if (mark == DecimalMark::unknown) {
    throw InputError({text.file, evidence.doubt_line},
                     fmt::format("{} may have decimals or thousands, and no number nearby shows which",
                                 shown(evidence.doubt)),
                     "set `decimal` to point or comma");
  }
  notes.push_back(fmt::format("{} on line {} is read as {}, by the training file's decimal {}",
                              shown(evidence.doubt), evidence.doubt_line,
                              parse_number(evidence.doubt, mark).value_or(0),
                              mark == DecimalMark::comma ? "comma" : "point"));
  return mark;
}

}  // namespace

CsvLayout detect_layout(const Input& text, const CsvOptions& options, const Precedent* training) {
  constexpr std::size_t rows_to_read = 200;
  Place start;
  while (start.line <= options.skip && start.offset < text.bytes.size()) take_line(text, start);
  const std::optional<char> hint = take_separator_hint(text, start);
  CsvLayout layout{.separator = options.separator ? *options.separator
                                : hint            ? *hint
                                                  : choose_separator(text, start, options, training),
                   .decimal = options.decimal,
                   .missing = options.missing,
                   .keeps_empty_rows = options.keeps_empty_rows};
  const CsvSample sample = take_sample(text, start, layout.separator, rows_to_read);
  if (sample.rows.empty()) {
    throw InputError({text.file}, "there are no rows of data",
                     sample.comment ? "lines that start with # are comments" : "");
  }
  if (layout.decimal == DecimalMark::unknown) {
    layout.decimal = choose_decimal_mark(text, detect_decimal_mark(text, sample, layout.separator), training,
                                         layout.notes);
  }
  TopFinder::Top top = TopFinder(text, sample, layout.separator, options.header, training).find();
  layout.width = sample.width;
  layout.data = top.names ? top.row->next : top.row->start;
  // The sample has no empty rows, and a file without a header may start with one.
  if (options.keeps_empty_rows && !top.names && !sample.comment && top.row == sample.rows.data())
    layout.data = start;
  layout.names = std::move(top.names).value_or(Names());
  layout.quotes_text = find_quoted_text(sample, layout.data);
  if (top.row->start.line > start.line && layout.data.offset > start.offset)
    layout.first_line = top.row->start.line;
  return layout;
}

}  // namespace cleave::files
