#include "tabular/screening.hpp"

#include "tabular/column_names.hpp"
#include "tabular/giveaways.hpp"

#include <cleave/parallel.hpp>

#include <fmt/core.h>

namespace cleave::tabular {
namespace {

bool is_array(const Sheet& sheet) { return sheet.raw().labels != nullptr; }

// The names of a transposed file's rows, and of a wide table's inner columns, are those of genes or
// wavelengths.
std::string_view telling_name(const Sheet& sheet, std::size_t column) {
  constexpr std::size_t each_end = 200;
  const bool inner = column >= each_end && column + each_end < sheet.width();
  return inner || (sheet.source().transposed && column > 0) ? std::string_view() : sheet.names()[column];
}

// A column that is mostly 0 counts something, as a word does, and names no row or subject.
void close_rare_columns(const SparseRows& cells, std::vector<bool>& is_open) {
  const std::vector<RowId> counts = cells.listed_counts();
  for (std::size_t j = 0; j < is_open.size(); ++j) is_open[j] = is_open[j] && counts[j] > cells.rows() / 2;
}

std::vector<std::size_t> open_columns(const std::vector<bool>& is_open) {
  std::vector<std::size_t> open;
  for (std::size_t j = 0; j < is_open.size(); ++j) {
    if (is_open[j]) open.push_back(j);
  }
  return open;
}

std::vector<std::size_t> find_identifiers(const Sheet& sheet, const std::vector<bool>& is_open) {
  const Probe probe(sheet, open_columns(is_open));
  const std::vector<std::size_t>& whole = probe.whole_columns();
  std::vector<char> is_identifier(sheet.width());
  parallel_for(whole.size(), [&](std::size_t i) {
    const std::size_t j = whole[i];
    const bool named = is_identifier_name(telling_name(sheet, j));
    if (!named && !probe.could_count(i)) return;
    // An array may still have been saved with its row numbers.
    if (is_array(sheet) ? counts_rows(sheet, j) : is_numeric_identifier(sheet.cells(j), named))
      is_identifier[j] = 1;
  });
  std::vector<std::size_t> found = whole;
  std::erase_if(found, [&](std::size_t j) { return is_identifier[j] == 0; });
  return found;
}

[[noreturn]] void refuse_second_label(const Column& column) {
  column.refuse("looks like the label under another name: it has one value for each class",
                "name it under `drop`, or under `keep` if it is known before the class is");
}

}  // namespace

std::vector<std::size_t> screen_numbers(Sheet& sheet, std::vector<bool> is_open,
                                        std::span<const ClassId> labels) {
  if (sheet.rows() < least_rows_for_giveaways) return {};
  std::vector<bool> may_name = is_open;
  if (const SparseRows* cells = sheet.raw().cells.sparse()) close_rare_columns(*cells, may_name);
  std::vector<std::size_t> identifiers = find_identifiers(sheet, may_name);
  if (is_array(sheet)) return identifiers;
  for (const std::size_t j : identifiers) is_open[j] = may_name[j] = false;
  std::vector<std::size_t> named = open_columns(may_name);
  std::erase_if(named, [&](std::size_t j) { return !is_identifier_name(telling_name(sheet, j)); });
  const std::vector<std::size_t> repeating = numbers_repeating_label(sheet, open_columns(is_open), labels);
  if (!repeating.empty()) refuse_second_label(sheet.column(repeating.front()));
  sheet.read_text(named, Spelling::unless_numeric);
  for (const std::size_t j : named) {
    // Numbers with too many digits to tell apart have been read as text by now.
    if (!sheet.text(j).numeric && is_text_identifier(sheet.text(j))) {
      identifiers.push_back(j);
    } else {
      refuse_subjects(sheet, j, labels, true);
    }
  }
  return identifiers;
}

void screen_text(const Sheet& sheet, std::size_t column, std::span<const ClassId> labels, bool by_name) {
  if (is_array(sheet)) return;
  if (repeats_label(sheet.text(column), labels)) refuse_second_label(sheet.column(column));
  refuse_subjects(sheet, column, labels, by_name);
}

void refuse_subjects(const Sheet& sheet, std::size_t column, std::span<const ClassId> labels, bool by_name) {
  const Levels& values = sheet.text(column);
  if (!has_repeated_values(values)) return;
  const bool named = by_name && is_subject_name(telling_name(sheet, column));
  if (!named && !values_keep_to_classes(values, labels)) return;
  sheet.column(column).refuse(
      fmt::format("looks like it names subjects: its {} values, such as {}, {}", values.levels.size(),
                  shown(values.levels.front().text), named ? "repeat" : "each have one class, or nearly"),
      "name it under `group` so that no split divides a subject, under `drop`, or under `keep` to use it");
}

}  // namespace cleave::tabular
