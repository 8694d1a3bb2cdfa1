#include "tabular/fates.hpp"

#include <fmt/core.h>

#include <map>

namespace cleave::tabular {
namespace {

// Empty if it goes without saying.
std::string fate_of(const ColumnUse& use) {
  if (use.role == Role::text) return std::string("one 0/1 feature per value") + use.reason;
  if (use.role == Role::words)
    return use.ngrams == 1 ? "one count per word"
                           : fmt::format("one count per run of 1 to {} words", use.ngrams);
  if (use.role == Role::date) return "read as days since 1970";
  return use.role == Role::left_out ? fmt::format("left out ({})", use.reason) : "";
}

}  // namespace

void note_uses(const Sheet& sheet, const Encoding& encoding, std::vector<std::string>& notes) {
  std::map<std::string, std::vector<std::string>> columns_by_fate;
  for (std::size_t j = 0; j < encoding.uses.size(); ++j) {
    const ColumnUse& use = encoding.uses[j];
    const std::string fate = fate_of(use);
    if (fate.empty()) continue;
    columns_by_fate[fate].push_back(sheet.names()[j].empty() ? fmt::format("column {}", j + 1)
                                                             : shown(sheet.names()[j]));
  }
  for (const auto& [fate, columns] : columns_by_fate) notes.push_back(fate + ": " + some_of(columns));
}

void require_features(const Sheet& sheet, const Encoding& encoding) {
  if (encoding.features() > 0) return;
  std::vector<std::string> fates;
  note_uses(sheet, encoding, fates);
  throw InputError(
      {sheet.raw().file}, "no column is left to be a feature",
      fates.empty() ? "a table needs a column besides its label; check its separator" : some_of(fates));
}

void note_unlabelled(std::span<const MatchedSheet> files, Table& table) {
  std::size_t unlabelled = 0;
  for (const MatchedSheet& file : files) unlabelled += file.sheet.raw().rows() - file.sheet.rows();
  if (unlabelled == 0) return;
  const bool worded = !parse_number(table.classes.front());
  table.notes.push_back(fmt::format("left out {} without a label{}", count_of(unlabelled, "row"),
                                    worded ? missing_mark_hint(files.front().sheet.raw()) : ""));
}

}  // namespace cleave::tabular
