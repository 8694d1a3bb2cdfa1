#include "readers.hpp"

#include "package.hpp"
#include "workbook.hpp"
#include "worksheet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cleave::readers {
namespace {

std::string sheet_names(const Workbook& book) {
  std::vector<std::string> names(book.sheets.size());
  std::transform(book.sheets.begin(), book.sheets.end(), names.begin(),
                 [](const SheetEntry& sheet) { return shown(sheet.name); });
  return fmt::format("{}", fmt::join(names, ", "));
}

const SheetEntry* sheet_called(const Workbook& book, const std::string& name) {
  const auto found = std::find_if(book.sheets.begin(), book.sheets.end(), [&](const SheetEntry& sheet) {
    return folded(sheet.name) == folded(name);
  });
  return found == book.sheets.end() ? nullptr : &*found;
}

std::vector<const SheetEntry*> candidate_sheets(const Input& input, const Workbook& book,
                                                const SheetRequest& request) {
  if (const SheetEntry* sheet = sheet_called(book, request.name.empty() ? request.preferred : request.name))
    return {sheet};
  if (!request.name.empty()) {
    const std::size_t number = parse_count(request.name).value_or(0);
    if (number >= 1 && number <= book.sheets.size()) return {&book.sheets[number - 1]};
    throw InputError({input.file}, fmt::format("there is no sheet {}", shown(request.name)),
                     "its sheets are " + sheet_names(book));
  }
  std::vector<const SheetEntry*> visible;
  for (const SheetEntry& sheet : book.sheets) {
    if (!sheet.hidden) visible.push_back(&sheet);
  }
  return visible;
}

SheetText read_sheet(const Input& input, const SheetRequest& request) {
  Package package(input);
  const Workbook book(package);
  const bool several = book.sheets.size() > 1;
  const std::vector<const SheetEntry*> candidates = candidate_sheets(input, book, request);
  std::optional<SheetText> chosen;
  // The first sheet with a table: a cover of remarks has one column.
  for (const SheetEntry* entry : candidates) {
    const Worksheet sheet(package, book, *entry,
                          several ? fmt::format("{}[{}]", input.file, entry->name) : input.file);
    const bool is_table = sheet.spans_rows_and_columns() || candidates.size() == 1;
    if (is_table || (!chosen && !sheet.empty())) chosen = {entry->name, sheet.text(request.decimal)};
    if (is_table) break;
  }
  if (!chosen)
    throw InputError({input.file}, "no visible sheet has any cells", "its sheets are " + sheet_names(book));
  std::vector<std::string>& notes = chosen->text.notes;
  if (several && request.name.empty()) {
    notes.insert(notes.begin(), fmt::format("read the sheet {}; `sheet` chooses among {}",
                                            shown(chosen->name), sheet_names(book)));
  }
  return std::move(*chosen);
}

}  // namespace
}  // namespace cleave::readers

const cleave::readers::SheetReader cleave_xlsx_reader = cleave::readers::read_sheet;
