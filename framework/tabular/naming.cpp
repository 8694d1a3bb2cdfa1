#include "tabular/naming.hpp"

#include "tabular/column_names.hpp"
#include "tabular/giveaways.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>
#include <unordered_map>

namespace cleave::tabular {
namespace {

// The columns that bear a name: exactly, else ignoring case.
class Header {
 public:
  explicit Header(const std::vector<std::string>& names) : names_(names) {}

  std::vector<std::size_t> find(const std::string& name) {
    // Built on demand: most wide tables are never asked for a column.
    if (by_folded_name_.empty()) {
      for (std::size_t j = 0; j < names_.size(); ++j) by_folded_name_[folded(names_[j])].push_back(j);
    }
    const auto found = by_folded_name_.find(folded(trimmed(name)));
    if (found == by_folded_name_.end()) return {};
    std::vector<std::size_t> exact = found->second;
    std::erase_if(exact, [&](std::size_t j) { return names_[j] != name; });
    return exact.empty() ? found->second : exact;
  }

 private:
  const std::vector<std::string>& names_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_folded_name_;
};

std::string list_columns(const Sheet& sheet, const std::string& sought) {
  if (!sheet.raw().has_header) {
    return fmt::format("the file has no header, so name a column by its number, from 1 to {}", sheet.width());
  }
  std::string nearest = suggestion(sought, sheet.names());
  if (!nearest.empty()) return nearest;
  const std::optional<std::size_t> joined = sheet.source().first_joined;
  const std::span names(sheet.names());
  if (!joined || *joined >= names.size()) return "its columns are " + some_shown(names);
  return "its columns are " + some_shown(names.first(*joined)) + ", and the joined table has " +
         some_shown(names.subspan(*joined));
}

class RuleResolver {
 public:
  explicit RuleResolver(const Sheet& sheet) : sheet_(sheet), header_(sheet.names()), wishes_(sheet.width()) {}

  std::size_t find(const std::string& name, const char* parameter) {
    const std::vector<std::size_t> found =
        sheet_.raw().has_header ? header_.find(name) : std::vector<std::size_t>();
    if (found.size() == 1) return found.front();
    if (found.size() > 1) {
      throw InputError({sheet_.raw().file},
                       fmt::format("`{}` names {}, but so are columns {} and {} called", parameter,
                                   shown(name), found[0] + 1, found[1] + 1),
                       "name the column by its number");
    }
    std::size_t number = 0;
    const char* const end = name.data() + name.size();
    const bool is_number = std::from_chars(name.data(), end, number).ptr == end;
    if (is_number && number >= 1 && number <= wishes_.size()) return number - 1;
    throw InputError({sheet_.raw().file},
                     fmt::format("`{}` names {}, but there is no such column", parameter, shown(name)),
                     is_number ? fmt::format("columns are numbered from 1 to {}", wishes_.size())
                               : list_columns(sheet_, name));
  }

  Wish& wish_for(const std::string& name, const char* parameter) { return wishes_[find(name, parameter)]; }

  void assign(const std::string& name, Role role, const char* parameter) {
    Wish& wish = wish_for(name, parameter);
    if (wish.role && wish.role != role) {
      throw InputError({sheet_.raw().file},
                       fmt::format("`{}` names {}, which is already the {}", parameter, shown(name),
                                   role_name(*wish.role)),
                       "give a column one role");
    }
    wish.role = role;
  }

  void choose_label() {
    std::vector<std::size_t> called;
    for (std::size_t j = 0; j < wishes_.size(); ++j) {
      if (!wishes_[j].role && is_label_name(sheet_.names()[j])) called.push_back(j);
    }
    if (called.size() > 1) {
      sheet_.column(called[0]).refuse(
          fmt::format("and {} could each be the label", sheet_.column(called[1]).title()),
          "name one under `label`, and the other under `drop` if it tells the class");
    }
    if (called.empty() && sheet_.source().first_joined) called = {only_joined_label()};
    const auto last =
        std::find_if(wishes_.rbegin(), wishes_.rend(), [](const Wish& wish) { return !wish.role; });
    if (last == wishes_.rend()) throw InputError({sheet_.raw().file}, "no column is left to be the label");
    (called.empty() ? *last : wishes_[called.front()]).role = Role::label;
  }

  std::vector<Wish> take() { return std::move(wishes_); }

 private:
  // Nothing says that the label is the last column of either table.
  std::size_t only_joined_label() const {
    std::vector<std::size_t> free_columns;
    std::vector<std::string> names;
    for (std::size_t j = *sheet_.source().first_joined; j < wishes_.size(); ++j) {
      if (wishes_[j].role || wishes_[j].keep) continue;
      free_columns.push_back(j);
      names.push_back(sheet_.names()[j]);
    }
    if (free_columns.size() == 1) return free_columns.front();
    throw InputError({sheet_.raw().file}, "with `join`, the column of classes must be named under `label`",
                     names.empty() ? "" : "the joined table has " + some_shown(names));
  }

  const Sheet& sheet_;
  Header header_;
  std::vector<Wish> wishes_;
};

// Exact names are paired first. Columns of one name are paired in order.
Sources match_by_name(const Sheet& sheet, const Encoding& encoding) {
  Sources sources(encoding.uses.size());
  std::vector<bool> taken(sheet.width());
  for (const bool exactly : {true, false}) {
    const auto key = [&](const std::string& name) { return exactly ? name : folded(name); };
    std::unordered_map<std::string, std::vector<std::size_t>> free_columns;
    for (std::size_t j = sheet.width(); j-- > 0;) {
      if (!taken[j]) free_columns[key(sheet.names()[j])].push_back(j);
    }
    for (std::size_t j = 0; j < sources.size(); ++j) {
      const auto found =
          sources[j] ? free_columns.end() : free_columns.find(key(encoding.precedent.names[j]));
      if (found == free_columns.end() || found->second.empty()) continue;
      sources[j] = found->second.back();
      taken[found->second.back()] = true;
      found->second.pop_back();
    }
  }
  for (std::size_t j = 0; j < sources.size(); ++j) {
    if (sources[j] || !encoding.uses[j].gives_features()) continue;
    throw InputError(
        {sheet.raw().file},
        fmt::format("there is no column {}, which the training data has", shown(encoding.name(j))),
        list_columns(sheet, encoding.name(j)));
  }
  return sources;
}

// The file may have all the training file's columns, or lack the label, or more that give no features.
Sources match_by_position(const Sheet& sheet, const Encoding& encoding) {
  const std::vector<std::function<bool(const ColumnUse&)>> layouts{
      [](const ColumnUse& /*use*/) { return true; },
      [](const ColumnUse& use) { return use.role != Role::label; },
      [](const ColumnUse& use) { return use.gives_features(); }};
  std::size_t width = 0;
  for (const auto& is_present : layouts) {
    Sources sources(encoding.uses.size());
    width = 0;
    for (std::size_t j = 0; j < sources.size(); ++j) {
      if (is_present(encoding.uses[j])) sources[j] = width++;
    }
    // An empty last column is a missing value where the width says so, and a spare separator otherwise.
    if (width >= sheet.width() && width <= sheet.raw().columns.size()) return sources;
  }
  throw InputError({sheet.raw().file},
                   fmt::format("there are {}, but the training data has {}, of which {} are used",
                               count_of(sheet.width(), "column"), encoding.uses.size(), width),
                   "columns are matched by position unless both files have a header: give the same ones in "
                   "the same order");
}

}  // namespace

std::vector<Wish> resolve_rules(const Sheet& sheet, const ColumnRules& rules) {
  RuleResolver resolver(sheet);
  if (rules.label) resolver.assign(*rules.label, Role::label, "label");
  if (rules.group) resolver.assign(*rules.group, Role::group, "group");
  if (rules.fold) resolver.assign(*rules.fold, Role::fold, "fold");
  if (rules.time) resolver.assign(*rules.time, Role::time, "time");
  if (rules.weight) resolver.assign(*rules.weight, Role::weight, "weight");
  if (rules.per) resolver.assign(*rules.per, Role::per, "per");
  const std::vector<std::string>& gone = sheet.source().dropped_rows;
  for (const std::string& name : rules.drop) {
    if (std::find(gone.begin(), gone.end(), name) == gone.end())
      resolver.assign(name, Role::left_out, "drop");
  }
  for (const std::string& name : rules.text) {
    if (resolver.wish_for(name, "text").role != Role::left_out) resolver.assign(name, Role::words, "text");
  }
  for (const std::string& name : rules.keep) resolver.wish_for(name, "keep").keep = true;
  for (const std::string& name : rules.categorical) {
    Wish& wish = resolver.wish_for(name, "categorical");
    wish.categorical = true;
    if (wish.role != Role::words) continue;
    throw InputError({sheet.raw().file}, fmt::format("both `text` and `categorical` name {}", shown(name)),
                     "give a column one role");
  }
  if (!rules.label && !sheet.raw().labels) resolver.choose_label();
  return resolver.take();
}

std::size_t find_column(const Sheet& sheet, const std::string& name, const char* parameter) {
  return RuleResolver(sheet).find(name, parameter);
}

bool matches_by_name(const Sheet& sheet, const Encoding& encoding) {
  return sheet.raw().has_header && !encoding.precedent.names.empty();
}

void refuse_leading_counter(const Sheet& sheet, const Encoding& encoding) {
  if (matches_by_name(sheet, encoding) || !encoding.uses.front().gives_features()) return;
  const auto used = static_cast<std::size_t>(
      std::count_if(encoding.uses.begin(), encoding.uses.end(), std::mem_fn(&ColumnUse::gives_features)));
  if (sheet.width() <= used || !counts_rows(sheet, 0)) return;
  sheet.column(0).refuse(
      fmt::format("numbers the rows, but by position it would be read as {}", shown(encoding.name(0))),
      "delete it; if it is that feature, give both files a header, or give only the columns in use");
}

Sources match_columns(const Sheet& sheet, const Encoding& encoding) {
  return matches_by_name(sheet, encoding) ? match_by_name(sheet, encoding)
                                          : match_by_position(sheet, encoding);
}

}  // namespace cleave::tabular
