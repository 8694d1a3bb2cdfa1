#include "stretches.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::splits {
namespace {

// The rows that must stay together, numbered as they first appear.
Codes undivided_units(const Population& rows, const std::vector<std::uint32_t>& order) {
  Codes units{std::vector<std::uint32_t>(rows.size())};
  std::vector<std::uint32_t> unit_of_group(rows.groups.count, no_part);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::uint32_t row = order[i];
    if (!rows.groups.empty()) {
      std::uint32_t& unit = unit_of_group[rows.groups.of_row[row]];
      if (unit == no_part) unit = static_cast<std::uint32_t>(units.count++);
      units.of_row[row] = unit;
      continue;
    }
    if (i == 0 || rows.times.empty() || rows.times[row] != rows.times[order[i - 1]]) ++units.count;
    units.of_row[row] = static_cast<std::uint32_t>(units.count - 1);
  }
  return units;
}

}  // namespace

std::vector<std::uint32_t> deal_stretches(const Population& rows, std::size_t folds) {
  const std::vector<std::uint32_t> order = rows.in_order();
  Codes units = undivided_units(rows, order);
  if (units.count < folds) {
    throw Infeasible(fmt::format("{} folds need at least as many {}, but there are {}", folds,
                                 rows.groups.empty() ? "different times" : "groups", units.count));
  }
  // Units that hold several classes count as one more class.
  const auto mixed = static_cast<ClassId>(rows.classes.size());
  std::vector<ClassId> class_of(units.count, no_class);
  for (const std::uint32_t row : order) {
    ClassId& k = class_of[units.of_row[row]];
    k = k == no_class || k == rows.labels[row] ? rows.labels[row] : mixed;
  }
  std::vector<std::vector<std::uint32_t>> members(rows.classes.size() + 1);
  for (std::uint32_t unit = 0; unit < units.count; ++unit) members[class_of[unit]].push_back(unit);
  std::sort(members.begin(), members.end());  // by first appearance, as in scikit-learn

  std::vector<std::uint32_t> fold_of(units.count);
  std::size_t dealt = 0;
  for (const std::vector<std::uint32_t>& of_class : members) {
    std::vector<std::uint32_t> tickets(of_class.size());
    for (std::uint32_t& ticket : tickets) ticket = static_cast<std::uint32_t>(dealt++ % folds);
    std::sort(tickets.begin(), tickets.end());
    for (std::size_t i = 0; i < tickets.size(); ++i) fold_of[of_class[i]] = tickets[i];
  }
  for (std::uint32_t& unit : units.of_row) unit = fold_of[unit];
  return std::move(units.of_row);
}

}  // namespace cleave::splits
