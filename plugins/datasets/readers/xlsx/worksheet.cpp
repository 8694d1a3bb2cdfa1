#include "worksheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace cleave::readers {
namespace {

void append_number(std::string& text, double number, DecimalMark decimal) {
  const std::size_t start = text.size();
  fmt::format_to(std::back_inserter(text), "{}", number);
  const std::size_t point = decimal == DecimalMark::comma ? text.find('.', start) : std::string::npos;
  if (point != std::string::npos) text.replace(point, 1, ",").insert(start, "\"").push_back('"');
}

}  // namespace

Worksheet::Worksheet(Package& package, const Workbook& book, const SheetEntry& entry, std::string title)
    : package_(package), book_(book), title_(std::move(title)) {
  package.read(entry.part, *this);
  // Some libraries store 0 for each formula, and leave the work to the spreadsheet program.
  if (first_formula_ && !has_result_ && book.awaits_calculation) refuse_formula(*first_formula_);
  fill_merged_cells();
}

void Worksheet::open(const XmlElement& element) {
  content_.open(element.name);
  if (element.name == "c") {
    const std::string_view reference = element["r"];
    current_ = reference.empty() ? Cell{current_.row, current_.column + 1} : place_of(reference);
    type_ = element["t"];
    const std::size_t style = parse_count(element["s"]).value_or(0);
    is_date_ = style < book_.date_styles.size() && book_.date_styles[style];
    is_formula_ = false;
  } else if (element.name == "f") {
    is_formula_ = true;
  } else if (element.name == "row") {
    current_ = element["r"].empty() ? Cell{current_.row + 1} : place_of(element["r"]);
  } else if (element.name == "mergeCell") {
    const std::string_view range = element["ref"];
    const std::size_t colon = range.find(':');
    const Cell first = place_of(range.substr(0, colon));
    const Cell last = place_of(range.substr(colon + 1));
    if (first.column == last.column) merged_.emplace_back(first, last.row);
  }
}

void Worksheet::close(std::string_view name) {
  content_.close(name);
  if (name == "c") add_cell(content_.take());
}

// Such as B12.
Worksheet::Cell Worksheet::place_of(std::string_view reference) const {
  constexpr int most_letters = 4;
  Cell place;
  for (int i = 0; i < most_letters && !reference.empty() && reference[0] >= 'A' && reference[0] <= 'Z'; ++i) {
    place.column = 26 * place.column + static_cast<std::uint32_t>(reference[0] - 'A' + 1);
    reference.remove_prefix(1);
  }
  const std::size_t row = parse_count(reference).value_or(0);
  if (row == 0 || row > max_rows) package_.refuse_damage();
  place.row = static_cast<std::uint32_t>(row);
  return place;
}

void Worksheet::add_cell(const std::string& content) {
  if (current_.row == 0) package_.refuse_damage();
  if (is_formula_) {
    if (content.empty() && type_ != "str") refuse_formula(current_);
    if (!first_formula_) first_formula_ = current_;
    has_result_ = has_result_ || content != "0";
  }
  if (trimmed(content).empty()) return;
  current_.value = value_of(content);
  if (Words::is_word(current_.value) && words_.word(current_.value).empty()) return;
  if (!cells_.empty() && !(cells_.back() < current_)) package_.refuse_damage();
  cells_.push_back(current_);
  left_ = std::min(left_, current_.column);
  right_ = std::max(right_, current_.column);
}

double Worksheet::value_of(const std::string& content) {
  if (type_.empty() || type_ == "n") {
    const std::optional<double> number = parse_number(trimmed(content));
    if (!number) return word(content);
    const std::optional<std::string> date = is_date_ ? book_.date(*number) : std::nullopt;
    return date ? words_.cell(*date) : *number;
  }
  if (type_ == "s") {
    const std::size_t index = parse_count(trimmed(content)).value_or(SIZE_MAX);
    if (index >= book_.strings.size()) package_.refuse_damage();
    return word(book_.strings[index]);
  }
  if (type_ == "b") return words_.cell(content == "0" || content == "false" ? "FALSE" : "TRUE");
  if (type_ != "e") return word(content);
  ++errors_;
  return missing_cell;
}

// The text as a field on one line. It is quoted only where it must be, since NA in a sheet marks a gap.
double Worksheet::word(std::string_view text) {
  text = trimmed(text);
  const bool quoted = text.find_first_of(",\"") != std::string_view::npos ||
                      (text.starts_with('#') && !is_missing_marker(text));
  std::string field = quoted ? "\"" : "";
  for (const char byte : text) {
    if (byte != '\r') field.append(byte == '"' ? 2 : 1, byte == '\n' ? ' ' : byte);
  }
  return words_.cell(quoted ? field + '"' : field);
}

// A value in cells that are merged down a column holds for each of their rows.
void Worksheet::fill_merged_cells() {
  const std::ptrdiff_t stored = std::ssize(cells_);
  for (const auto& [first, last_row] : merged_) {
    const auto top = std::lower_bound(cells_.begin(), cells_.begin() + stored, first);
    if (top == cells_.begin() + stored || first < *top) continue;
    const std::uint32_t end = std::min(last_row, cells_[stored - 1].row);
    package_.check_size((cells_.size() + std::max(end, first.row) - first.row) * sizeof(Cell));
    for (Cell below = *top; ++below.row <= end;) cells_.push_back(below);
  }
  if (std::ssize(cells_) > stored) std::stable_sort(cells_.begin(), cells_.end());
}

Input Worksheet::text(DecimalMark decimal) const {
  if (empty()) throw InputError({title_}, "the sheet is empty", "name another under `sheet`");
  package_.check_size(std::size_t{cells_.back().row} * (right_ - left_ + 1));
  const auto text = std::make_shared<std::string>(cells_.front().row - 1, '\n');
  auto cell = cells_.begin();
  for (Cell place = cells_.front(); cell != cells_.end(); ++place.row) {
    for (place.column = left_; place.column <= right_; ++place.column) {
      const double value = cell == cells_.end() || place < *cell ? missing_cell : cell->value;
      while (cell != cells_.end() && !(place < *cell)) ++cell;
      if (Words::is_word(value)) *text += words_.word(value);
      if (!std::isnan(value)) append_number(*text, value, decimal);
      *text += place.column == right_ ? '\n' : ',';
      package_.check_size(text->size());
    }
  }
  Input input{title_, text, *text};
  if (errors_ > 0)
    input.notes.push_back(fmt::format("cells with errors such as #DIV/0!, read as missing: {}", errors_));
  return input;
}

void Worksheet::refuse_formula(const Cell& cell) const {
  throw InputError({title_, cell.row, cell.column}, "the formula here has never been worked out",
                   "open the workbook in a spreadsheet program, recalculate it and save it");
}

}  // namespace cleave::readers
