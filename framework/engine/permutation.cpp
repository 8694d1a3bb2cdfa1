#include "engine/permutation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace cleave {
namespace {

constexpr double fewest_labellings = 20;  // with fewer, p could not reach 0.05

double log_arrangements(const std::vector<ClassId>& labels) {
  std::map<ClassId, double> counts;
  double logarithm = 0;
  double placed = 0;
  for (const ClassId label : labels) logarithm += std::log(++placed / ++counts[label]);
  return logarithm;
}

double log_rotations(const std::vector<ClassId>& labels) {
  std::size_t period = 1;
  const auto repeats_after = [&](std::size_t step) {
    return labels.size() % step == 0 &&
           std::equal(labels.begin() + static_cast<std::ptrdiff_t>(step), labels.end(), labels.begin());
  };
  while (!repeats_after(period)) ++period;
  return std::log(static_cast<double>(period));
}

}  // namespace

LabelShuffler::LabelShuffler(const Population& rows, bool ordered)
    : ordered_(ordered), grouped_(!rows.groups.empty()), given_(!rows.folds.empty()) {
  // Without groups, all the rows are one mixed group.
  std::vector<Unit> groups;
  std::vector<std::uint32_t> place(std::max<std::size_t>(rows.groups.count, 1), no_part);
  for (const std::uint32_t row : rows.in_order()) {
    std::uint32_t& group = place[grouped_ ? rows.groups.of_row[row] : 0];
    if (group == no_part) {
      group = static_cast<std::uint32_t>(groups.size());
      groups.emplace_back();
    }
    groups[group].push_back(row);
  }
  const auto fold_of = [&](std::uint32_t row) { return given_ ? rows.folds.of_row[row] : 0; };
  std::map<std::set<std::uint32_t>, std::vector<Unit>> pure_by_folds;
  for (Unit& group : groups) {
    const auto differs = [&](std::uint32_t row) { return rows.labels[row] != rows.labels[group.front()]; };
    if (std::none_of(group.begin(), group.end(), differs)) {
      std::set<std::uint32_t> folds;
      for (const std::uint32_t row : group) folds.insert(fold_of(row));
      pure_by_folds[folds].push_back(std::move(group));
      continue;
    }
    std::map<std::uint32_t, std::vector<Unit>> by_fold;
    for (const std::uint32_t row : group) by_fold[fold_of(row)].push_back({row});
    for (const auto& [fold, units] : by_fold) add_block(units, rows);
  }
  for (const auto& [folds, units] : pure_by_folds) add_block(units, rows);
}

void LabelShuffler::add_block(const std::vector<Unit>& units, const Population& rows) {
  std::vector<ClassId> labels;
  for (const Unit& unit : units) {
    labels.push_back(rows.labels[unit.front()]);
    rows_.insert(rows_.end(), unit.begin(), unit.end());
    unit_starts_.push_back(rows_.size());
  }
  block_starts_.push_back(unit_starts_.size() - 1);
  log_labellings_ += ordered_ ? log_rotations(labels) : log_arrangements(labels);
}

std::vector<std::uint32_t> LabelShuffler::donors(std::uint64_t seed) const {
  Random random(seed);
  std::vector<std::uint32_t> of_unit(unit_starts_.size() - 1);
  for (std::size_t unit = 0; unit < of_unit.size(); ++unit) of_unit[unit] = rows_[unit_starts_[unit]];
  for (std::size_t i = 0; i + 1 < block_starts_.size(); ++i) {
    const auto block = std::span(of_unit).subspan(block_starts_[i], block_starts_[i + 1] - block_starts_[i]);
    if (ordered_) {
      std::rotate(block.begin(), block.subspan(random.below(block.size())).begin(), block.end());
    } else {
      random.shuffle(block);
    }
  }
  std::vector<std::uint32_t> of_row(rows_.size());
  for (std::size_t unit = 0; unit < of_unit.size(); ++unit) {
    for (std::size_t i = unit_starts_[unit]; i < unit_starts_[unit + 1]; ++i)
      of_row[rows_[i]] = of_unit[unit];
  }
  return of_row;
}

std::string LabelShuffler::obstacle() const {
  const double labellings = std::round(std::exp(log_labellings_));
  if (labellings >= fewest_labellings) return "";
  return fmt::format("the labels can be {} in only {} way{}{}{}, and a test needs {}",
                     ordered_ ? "shifted along the rows" : "arranged", labellings, labellings == 1 ? "" : "s",
                     grouped_ ? " among the groups" : "", given_ ? " inside the given folds" : "",
                     fewest_labellings);
}

}  // namespace cleave
