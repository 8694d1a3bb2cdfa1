#include "tabular/subsets.hpp"

#include "tabular/codes.hpp"
#include "tabular/naming.hpp"

#include <fmt/core.h>

#include <map>

namespace cleave::tabular {
namespace {

// Every subset asks for the same columns, and the file is read again for the first only.
void remember_spellings(RawTable& table) {
  if (!table.spell) return;
  using Known = std::map<std::vector<std::size_t>, RawTable>;
  table.spell = [spell = std::move(table.spell),
                 known = std::make_shared<Known>()](std::span<const std::size_t> columns) {
    const std::vector<std::size_t> key(columns.begin(), columns.end());
    if (!known->contains(key)) known->emplace(key, spell(columns));
    return known->at(key);
  };
}

}  // namespace

Subsets::Subsets(Source source, const std::optional<std::string>& per, bool accept_lookalikes) {
  remember_spellings(source.table);
  const Sheet sheet(std::move(source));
  source_ = sheet.source();
  const Column named = per ? sheet.column(find_column(sheet, *per, "per")) : Column{sheet.raw().subsets};
  if (!named.table)
    throw InputError({sheet.raw().file}, "`per` gives no values for these rows",
                     "use `per` or `test`, not both");
  column_ = !per ? "per" : named.raw().name.empty() ? *per : named.raw().name;
  Levels levels = read_names({&named, 1}, Padding::ignored);
  if (!levels.numeric && accept_lookalikes) merge_lookalikes(levels);
  values_ = levels.texts();
  finder_.emplace(values_, accept_lookalikes);
  rows_.resize(values_.size());
  for (RowId row = 0; row < levels.codes.size(); ++row) {
    if (levels.codes[row] == no_level) {
      named.refuse(row, "says which dataset a row belongs to, but this cell is missing",
                   "fill it in, or delete the row" + missing_mark_hint(*named.table));
    }
    rows_[levels.codes[row]].push_back(row);
  }
}

Source Subsets::rows_of(const std::string& value) const {
  const std::uint32_t level = finder_->find(value);
  if (level != no_level) return select_rows(source_, rows_[level]);
  throw InputError({source_.table.file}, "no row has that value",
                   "give each value of `per` rows in both files");
}

void Subsets::require_values_of(const Subsets& known) const {
  for (const std::string& value : values_) {
    if (known.finder_->find(value) != no_level) continue;
    throw InputError({source_.table.file},
                     fmt::format("no training row has the value {} of `per`", shown(value)),
                     "give each value of `per` rows in both files");
  }
}

}  // namespace cleave::tabular
