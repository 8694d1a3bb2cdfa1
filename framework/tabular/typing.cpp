#include "tabular/typing.hpp"

#include "tabular/calendar.hpp"
#include "tabular/column_names.hpp"
#include "tabular/giveaways.hpp"
#include "tabular/screening.hpp"
#include "tabular/suspects.hpp"
#include "tabular/word_counts.hpp"

#include <cleave/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::tabular {
namespace {

using Declared = RawColumn::Declared;

ColumnUse left_out(const char* reason) { return {.role = Role::left_out, .reason = reason}; }

enum class Content : std::uint8_t { numbers, mostly_numbers, text };

std::size_t count_distinct(std::vector<std::uint64_t>& bits) {
  std::sort(bits.begin(), bits.end());
  return static_cast<std::size_t>(std::unique(bits.begin(), bits.end()) - bits.begin());
}

bool are_distinct_integers(std::vector<double> cells) {
  if (std::any_of(cells.begin(), cells.end(), [](double cell) { return cell != std::floor(cell); }))
    return false;
  std::sort(cells.begin(), cells.end());
  return std::adjacent_find(cells.begin(), cells.end()) == cells.end();
}

Content content_of(const Sheet& sheet, std::size_t index) {
  std::vector<std::uint64_t> numbers;
  std::vector<std::uint64_t> words;
  for (const double cell : sheet.cells(index)) {
    if (Words::is_word(cell)) words.push_back(std::bit_cast<std::uint64_t>(cell));
    if (!std::isnan(cell)) numbers.push_back(std::bit_cast<std::uint64_t>(cell));
  }
  if (words.empty()) return Content::numbers;
  if (numbers.size() > words.size()) return Content::mostly_numbers;
  // Many different numbers beside a word or two are still measurements, and so are any beside a lone "-".
  constexpr std::size_t numbers_for_each_word = 5;
  if (numbers.empty()) return Content::text;
  const std::string& word = sheet.column(index).word(std::bit_cast<double>(words.front()));
  const std::size_t different_words = count_distinct(words);
  const bool only_a_mark = different_words == 1 && word.find_first_not_of("-.*_") == std::string::npos;
  return only_a_mark || count_distinct(numbers) > numbers_for_each_word * different_words
             ? Content::mostly_numbers
             : Content::text;
}

bool is_truth_value(const Level& level) {
  const std::string word = folded(level.text);
  return word == "true" || word == "false";
}

class Typist {
 public:
  Typist(Sheet& sheet, std::span<const Wish> wishes, const ColumnRules& rules,
         std::span<const ClassId> labels)
      : sheet_(sheet), wishes_(wishes), rules_(rules), labels_(labels), uses_(wishes.size()) {}

  std::vector<ColumnUse> decide() {
    for (std::size_t j = 0; j < uses_.size(); ++j) uses_[j] = use_from_header(j);
    find_text_columns();
    guard_numbers();
    for (const std::size_t j : read_as_text(Role::text, Spelling::unless_numeric)) uses_[j] = use_of_text(j);
    for (const std::size_t j : read_as_text(Role::words, Spelling::always)) uses_[j] = use_of_words(j);
    return std::move(uses_);
  }

 private:
  bool is_wanted(std::size_t j) const { return wishes_[j].keep || wishes_[j].categorical; }

  std::vector<std::size_t> read_as_text(Role role, Spelling spelling) {
    std::vector<std::size_t> columns;
    for (std::size_t j = 0; j < uses_.size(); ++j) {
      if (uses_[j].role == role) columns.push_back(j);
    }
    sheet_.read_text(columns, spelling);
    return columns;
  }

  ColumnUse use_from_header(std::size_t j) const {
    const Wish& wish = wishes_[j];
    const RawColumn& raw = sheet_.raw().columns[j];
    if (wish.role)
      return wish.role == Role::left_out ? left_out("named under `drop`") : ColumnUse{*wish.role};
    if (sheet_.raw().has_header && !is_wanted(j)) {
      const Source& source = sheet_.source();
      if (source.first_joined && j >= *source.first_joined)
        return left_out("in the table of `join`; `keep` makes it a feature");
      if (source.transposed && j == 0 && !source.key) return left_out("the samples' names");
      if (source.transposed && raw.name.empty() && raw.has_words) return left_out("a further header line");
      // Read as text, so that the rule on subjects sees it.
      if (source.key == j) return {Role::text};
      if (raw.name.empty() && sheet_.is_empty(j)) return left_out("no name and no values");
      const bool unnamed = (raw.name.empty() && j == 0) || is_pandas_index_name(raw.name);
      // In a format that needs a name for every column, such as Stata's, it is "index".
      const bool indexed = j == 0 && raw.name == "index" && sheet_.raw().lines.empty() &&
                           are_distinct_integers(sheet_.cells(j));
      if (holds_date_numbers(sheet_, j)) return left_out(date_reason);
      if (unnamed || indexed) return left_out("row names, which `keep` brings back");
    }
    if (raw.declared == Declared::date && !is_wanted(j)) return left_out(date_reason);
    return {wish.categorical || raw.declared == Declared::text ? Role::text : Role::number};
  }

  void find_text_columns() {
    std::vector<std::size_t> wordy;
    for (std::size_t j = 0; j < uses_.size(); ++j) {
      if (uses_[j].role == Role::number && sheet_.raw().columns[j].has_words) wordy.push_back(j);
    }
    std::vector<Content> contents(wordy.size());
    parallel_for(wordy.size(), [&](std::size_t i) { contents[i] = content_of(sheet_, wordy[i]); });
    for (std::size_t i = 0; i < wordy.size(); ++i) {
      if (contents[i] == Content::mostly_numbers) require_numbers(sheet_, wordy[i]);
      if (contents[i] == Content::text) uses_[wordy[i]].role = Role::text;
    }
  }

  void guard_numbers() {
    std::vector<bool> is_open(uses_.size());
    for (std::size_t j = 0; j < uses_.size(); ++j)
      is_open[j] = uses_[j].role == Role::number && !wishes_[j].keep;
    for (const std::size_t j : screen_numbers(sheet_, is_open, labels_))
      uses_[j] = left_out("an identifier or a row counter, which `keep` brings back");
  }

  ColumnUse use_of_text(std::size_t j) {
    Levels& values = sheet_.text(j);
    const Declared declared = sheet_.raw().columns[j].declared;
    if (sheet_.source().key == j && !is_wanted(j)) {
      if (!is_text_identifier(values)) refuse_subjects(sheet_, j, labels_, true);
      return left_out("the key of `join`");
    }
    if (!wishes_[j].categorical) {
      if (declared == Declared::date || (declared == Declared::nothing && is_mostly_dates(values))) {
        return wishes_[j].keep
                   ? ColumnUse{.role = Role::date,
                               .date_order = settle_date_order(sheet_.column(j), values, rules_.date_order)}
                   : left_out(date_reason);
      }
      if (declared == Declared::nothing) refuse_disguised_numbers(j);
      if (!wishes_[j].keep && is_text_identifier(values)) {
        return left_out(holds_sentences(values)
                            ? "text that differs in nearly every row; name it under `text` to count its words"
                            : "text that differs in nearly every row, which `keep` brings back");
      }
    }
    if (!wishes_[j].keep) screen_text(sheet_, j, labels_, !wishes_[j].categorical);
    const bool is_prose = !is_wanted(j) && holds_sentences(values);
    if (declared == Declared::nothing) {
      settle_letter_case(
          values, rules_.letter_case, "value", [&](std::size_t row, auto problem, auto remedy) {
            sheet_.column(j).refuse(row, problem, std::string(remedy) + (is_prose ? prose_hint : ""));
          });
    }
    return {.role = Role::text,
            .has_missing_value = values.missing() > 0,
            .values = values.texts(),
            .reason = is_prose ? prose_hint : ""};
  }

  ColumnUse use_of_words(std::size_t j) {
    WordCounts words = count_words(sheet_.column(j), sheet_.text(j), rules_.ngrams);
    sheet_.set_word_counts(j, std::move(words.counts));
    return {.role = Role::words,
            .ngrams = static_cast<std::uint8_t>(rules_.ngrams),
            .values = std::move(words.terms)};
  }

  void refuse_disguised_numbers(std::size_t j) const {
    const Level* example = find_disguised_number(sheet_.text(j));
    if (example == nullptr) return;
    if (is_printed_object(example->text)) {
      sheet_.column(j).refuse(
          example->first_row,
          fmt::format("has {}, which is how Python prints a number's object", shown(example->text)),
          "write the file with pandas' to_csv, or turn each value into a float before printing it");
    }
    sheet_.column(j).refuse(
        example->first_row,
        fmt::format("has {}, which is like a number but is not one", shown(example->text)),
        "save plain numbers without units, signs or brackets, or set `decimal`; "
        "or name the column under `categorical` or `drop`");
  }

  static constexpr const char* prose_hint = " (or name it under `text` to count its words)";
  static constexpr const char* date_reason = "dates or times, which `keep` turns into one number";

  Sheet& sheet_;
  std::span<const Wish> wishes_;
  const ColumnRules& rules_;
  std::span<const ClassId> labels_;
  std::vector<ColumnUse> uses_;
};

}  // namespace

std::vector<ColumnUse> decide_uses(Sheet& sheet, std::span<const Wish> wishes, const ColumnRules& rules,
                                   std::span<const ClassId> labels) {
  return Typist(sheet, wishes, rules, labels).decide();
}

void require_numbers(const Sheet& sheet, std::size_t column) {
  const Column source = sheet.column(column);
  if (!source.raw().has_words) return;
  const std::vector<double> cells = sheet.cells(column);
  const auto word = std::find_if(cells.begin(), cells.end(), Words::is_word);
  if (word == cells.end()) return;
  const std::size_t row = sheet.raw_row(static_cast<std::size_t>(word - cells.begin()));
  const std::string& text = source.word(*word);
  std::string remedy =
      "correct the cell, write NA if it is missing, or name the column under `categorical` or `drop`";
  if (takes_missing_marks(sheet.raw()) && text.find_first_of("0123456789") == std::string::npos)
    remedy += fmt::format("; if it marks a gap, set `missing: [{}]`", shown(text));
  remedy += source.skip_remedy(row);
  if (row == 0 && !sheet.raw().lines.empty() && text.find_first_of("0123456789") == std::string::npos) {
    remedy += sheet.raw().has_header ? "; delete a line that only gives units"
                                     : "; set `header: true` if the line names the columns";
  }
  source.refuse(row, fmt::format("holds numbers, but {} is not one", shown(text)), remedy);
}

void settle_letter_case(Levels& column, ColumnRules::LetterCase rule, const char* noun,
                        const std::function<void(std::size_t, std::string_view, std::string_view)>& refuse) {
  if (rule == ColumnRules::LetterCase::distinct) return;
  const auto pair = find_lookalikes(column);
  if (!pair) return;
  if (rule == ColumnRules::LetterCase::merge ||
      std::all_of(column.levels.begin(), column.levels.end(), is_truth_value)) {
    return merge_lookalikes(column);
  }
  const bool period = pair->first.text.ends_with('.') != pair->second.text.ends_with('.');
  refuse(
      pair->second.first_row,
      fmt::format("has both {} and {}, which differ only in {}", shown(pair->first.text),
                  shown(pair->second.text), period ? "a final period" : "letter case"),
      fmt::format("set `letter_case: merge` if they are one {}, or `letter_case: distinct` if they are two",
                  noun));
}

}  // namespace cleave::tabular
