#include "csv.hpp"
#include "csv_cursor.hpp"
#include "csv_header.hpp"
#include "csv_sample.hpp"
#include "csv_top.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave::files {
namespace {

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

// For a file of one column: ASCII's unit separator, which no one types.
constexpr char no_separator = '\x1f';

const Value* training_trait(const Precedent* training, const char* name) {
  return training != nullptr && training->dialect.is_map() ? training->dialect.find(name) : nullptr;
}

// Below the name of one training column, the comma in 1,5 or in a sentence is no separator.
bool is_one_known_column(const Input& text, Place start, const Precedent& training, bool has_free_text) {
  constexpr std::size_t rows_to_read = 60;
  const CsvSample sample = take_sample(text, start, {no_separator}, rows_to_read);
  const SampleRow* const name = find_lone_name(sample, training);
  const auto is_number = [](const SampleRow& row) {
    return could_be_number(row.cells.front()) || is_missing_marker(row.cells.front());
  };
  return name != nullptr &&
         (has_free_text || std::all_of(name + 1, sample.rows.data() + sample.rows.size(), is_number));
}

char choose_separator(const Input& text, Place start, const CsvOptions& options, const Precedent* training) {
  const bool has_free_text = options.has_free_text || training_trait(training, "free_text") != nullptr;
  const char separator = detect_separator(text, start, options.quotes, !has_free_text);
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
                   .quotes = options.quotes,
                   .decimal = options.decimal,
                   .missing = options.missing,
                   .keeps_empty_rows = options.keeps_empty_rows};
  const Punctuation punctuation{layout.separator, layout.quotes};
  const CsvSample sample = take_sample(text, start, punctuation, rows_to_read);
  if (sample.rows.empty()) {
    throw InputError({text.file}, "there are no rows of data",
                     sample.comment ? "lines that start with # are comments" : "");
  }
  if (layout.decimal == DecimalMark::unknown) {
    layout.decimal =
        choose_decimal_mark(text, detect_decimal_mark(text, sample, punctuation), training, layout.notes);
  }
  TableTop top = find_top(text, sample, layout.separator, options.header, training);
  layout.width = sample.width;
  layout.data = top.names ? top.row->next : top.row->start;
  // The sample has no empty rows, and a file without a header may start with one.
  if (options.keeps_empty_rows && !top.names && !sample.comment && top.row == sample.rows.data())
    layout.data = start;
  layout.names = std::move(top.names).value_or(std::vector<std::string>());
  layout.quotes_text = find_quoted_text(sample, layout.data);
  if (top.row->start.line > start.line && layout.data.offset > start.offset)
    layout.first_line = top.row->start.line;
  return layout;
}

}  // namespace cleave::files
