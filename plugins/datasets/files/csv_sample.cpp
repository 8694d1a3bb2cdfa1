#include "csv_sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace cleave::files {
namespace {

SampleRow take_row(const Input& text, std::string_view bytes, Place start, Punctuation punctuation) {
  CsvCursor cursor(bytes, start, punctuation);
  SampleRow row{start, start, {}};
  do {
    row.quoted.push_back(cursor.at_quote());
    row.cells.emplace_back(cursor.take_field());
    if (row.cells.size() > max_columns) {
      throw InputError({text.file, start.line},
                       fmt::format("the line has more than the limit of {} columns", max_columns));
    }
  } while (cursor.take_separator());
  row.next = cursor.place();
  row.broken = cursor.fault() != CsvCursor::Fault::none;
  return row;
}

// A spreadsheet's error values start with # too.
bool is_comment(std::string_view line) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return line.starts_with('#') && std::none_of(errors.begin(), errors.end(),
                                               [&](const char* error) { return line.starts_with(error); });
}

bool is_filled(const SampleRow& row) {
  return row.broken || std::any_of(row.cells.begin(), row.cells.end(),
                                   [](const std::string& cell) { return !cell.empty(); });
}

// Titles may outnumber the rows of a short table, so a line of one cell counts for less.
std::size_t commonest_width(const std::vector<SampleRow>& rows) {
  std::map<std::size_t, std::size_t> votes{{1, 0}};
  for (const SampleRow& row : rows) votes[row.cells.size()] += row.broken ? 0 : row.cells.size() == 1 ? 1 : 8;
  return std::max_element(votes.rbegin(), votes.rend(),
                          [](const auto& a, const auto& b) { return a.second < b.second; })
      ->first;
}

// Whether a cell seems to hold several, for want of the right separator.
bool is_run_together(const std::string& cell, char separator) {
  if (could_be_number(cell)) return false;
  const std::size_t blank = cell.find(' ');
  const bool numbers_apart = blank != std::string::npos && could_be_number(cell.substr(0, blank));
  return numbers_apart || std::any_of(cell.begin(), cell.end(), [&](char byte) {
           return byte != separator && std::string_view(",;\t|").find(byte) != std::string_view::npos;
         });
}

// How well a separator explains the first rows.
struct SeparatorFit {
  char separator = ',';
  std::size_t width = 0;
  double regular = 0;  // the share of rows that have this width
  double clean = 0;    // the share of their cells that are not run together

  double score() const { return width < 2 ? 0 : regular * (0.1 + clean); }
};

SeparatorFit fit_separator(const Input& text, Place start, char separator, bool quotes) {
  constexpr std::size_t rows_to_read = 60;
  constexpr std::size_t cells_to_judge = 20;
  const CsvSample sample = take_sample(text, start, {separator, quotes}, rows_to_read);
  const std::size_t judged = std::min(sample.width, cells_to_judge);
  double regular = 0;
  double clean = 0;
  for (const SampleRow& row : sample.rows) {
    if (row.broken || row.cells.size() != sample.width) continue;
    ++regular;
    for (std::size_t j = 0; j < judged; ++j) clean += is_run_together(row.cells[j], separator) ? 0 : 1;
  }
  if (regular == 0) return {separator};
  return {separator, sample.width, regular / static_cast<double>(sample.rows.size()),
          clean / regular / static_cast<double>(judged)};
}

DecimalEvidence weigh_decimal_marks(const CsvSample& sample, char separator) {
  std::size_t points = 0;
  std::size_t commas = 0;
  DecimalEvidence weak;
  for (const SampleRow& row : sample.rows) {
    for (const std::string& cell : row.cells) {
      if (cell.find_first_of(".,") == std::string::npos) continue;
      const bool point = parse_number(cell, DecimalMark::point).has_value();
      const bool comma = parse_number(cell, DecimalMark::comma).has_value();
      points += point && !comma ? 1 : 0;
      commas += comma && !point ? 1 : 0;
      if (!point || !comma || !weak.doubt.empty()) continue;
      // Only where semicolons separate is a point likely to group thousands.
      const bool in_doubt = separator == ';' || cell.find(',') != std::string::npos;
      weak = in_doubt ? DecimalEvidence{.doubt = cell, .doubt_line = row.start.line}
                      : DecimalEvidence{DecimalMark::point};
    }
  }
  if (points + commas == 0) return weak;
  return {commas > points ? DecimalMark::comma : DecimalMark::point};
}

// The first line from `start` on with a point or a comma between digits, if it comes within a few megabytes.
std::optional<Place> find_fraction(const Input& text, Place start) {
  const std::string_view rest = text.bytes.substr(start.offset, std::size_t{4} << 20U);
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  for (std::size_t i = 1; i + 1 < rest.size(); ++i) {
    if ((rest[i] != '.' && rest[i] != ',') || !is_digit(rest[i - 1]) || !is_digit(rest[i + 1])) continue;
    const std::string_view above = rest.substr(0, rest.find_last_of("\r\n", i) + 1);
    return Place{start.offset + above.size(), start.line + count_line_ends(above)};
  }
  return std::nullopt;
}

}  // namespace

bool could_be_number(std::string_view cell) {
  return parse_number(cell, DecimalMark::point) || parse_number(cell, DecimalMark::comma);
}

CsvSample take_sample(const Input& text, Place start, Punctuation punctuation, std::size_t most_rows) {
  constexpr std::size_t least_rows = 5;
  const std::size_t most_bytes = 256 * most_rows;
  CsvSample sample;
  std::optional<Place> comment;
  for (Place place = start; place.offset < text.bytes.size() && sample.rows.size() < most_rows;) {
    if (sample.rows.size() >= least_rows && place.offset - sample.rows.front().start.offset > most_bytes)
      break;
    const Place line_start = place;
    const std::string_view line = take_line(text, place);
    if (line.empty()) continue;
    if (sample.rows.empty() && is_comment(line)) {
      comment = {static_cast<std::size_t>(line.data() - text.bytes.data()) +
                     std::min(line.size(), line.find_first_not_of('#')),
                 line_start.line};
      continue;
    }
    SampleRow row = take_row(text, text.bytes, line_start, punctuation);
    place = row.next;
    if (is_filled(row)) sample.rows.push_back(std::move(row));
  }
  if (comment)
    sample.comment =
        take_row(text, text.bytes.substr(0, next_line_start(text, comment->offset)), *comment, punctuation);
  sample.width = commonest_width(sample.rows);
  return sample;
}

char detect_separator(const Input& text, Place start, bool quotes, bool may_be_blanks) {
  SeparatorFit best;
  for (const char separator : {'\t', ';', ',', '|'}) {
    const SeparatorFit fit = fit_separator(text, start, separator, quotes);
    if (fit.score() > best.score()) best = fit;
  }
  if (!may_be_blanks) return best.separator;
  // Blanks also occur within text and around other separators, so they need more than a better score.
  const SeparatorFit spaced = fit_separator(text, start, blanks, quotes);
  if (spaced.score() <= best.score()) return best.separator;
  const bool aligned_by_tabs =
      best.separator == '\t' && spaced.regular > best.regular && spaced.width <= best.width;
  const bool only_clean_reading = spaced.clean == 1 && spaced.regular >= best.regular && best.clean < 1;
  return best.score() < 0.5 || aligned_by_tabs || only_clean_reading ? blanks : best.separator;
}

DecimalEvidence detect_decimal_mark(const Input& text, const CsvSample& sample, Punctuation punctuation) {
  const char separator = punctuation.separator;
  DecimalEvidence evidence = weigh_decimal_marks(sample, separator);
  if (evidence.mark != DecimalMark::unknown || !evidence.doubt.empty() || separator == ',') return evidence;
  // The first rows may hold only whole numbers.
  const std::optional<Place> later = find_fraction(text, sample.rows.back().next);
  if (!later) return evidence;
  return weigh_decimal_marks(take_sample(text, *later, punctuation, sample.rows.size()), separator);
}

std::vector<bool> find_quoted_text(const CsvSample& sample, Place data) {
  std::vector<int> words_over_numbers(sample.width);
  bool any_bare = false;
  for (const SampleRow& row : sample.rows) {
    if (row.start.offset < data.offset || row.cells.size() != sample.width) continue;
    for (std::size_t j = 0; j < sample.width; ++j) {
      const std::string& cell = row.cells[j];
      any_bare = any_bare || (!row.quoted[j] && !cell.empty());
      if (!is_missing_marker(cell)) words_over_numbers[j] += could_be_number(cell) ? -1 : 1;
    }
  }
  std::vector<bool> text(sample.width);
  for (std::size_t j = 0; j < sample.width; ++j) text[j] = any_bare && words_over_numbers[j] >= 0;
  return text;
}

}  // namespace cleave::files
