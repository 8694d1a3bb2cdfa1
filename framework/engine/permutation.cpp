#include "engine/permutation.hpp"

#include <cleave/random.hpp>

#include <algorithm>
#include <tuple>

namespace cleave {
namespace {

bool labels_vary_in_a_group(const OldPopulation& population) {
  const Factor& groups = population.table.groups;
  std::vector<ClassId> label_of(groups.levels.size(), no_class);
  return std::any_of(population.rows.begin(), population.rows.end(), [&](RowId row) {
    const ClassId before = std::exchange(label_of[groups.codes[row]], population.labels[row]);
    return before != no_class && before != population.labels[row];
  });
}

}  // namespace

LabelShuffler::LabelShuffler(const OldPopulation& population, const Validation& validation)
    : labels_(population.labels) {
  const Factor& groups = population.table.groups;
  const bool whole_groups = !groups.empty() && !labels_vary_in_a_group(population);
  const std::vector<std::uint32_t> folds = validation.scheme == Validation::Scheme::predefined
                                               ? predefined_folds(population)
                                               : std::vector<std::uint32_t>(population.rows.size());
  std::vector<std::tuple<std::uint32_t, std::uint32_t, RowId>> keys;
  for (std::size_t i = 0; i < folds.size(); ++i) {
    const RowId row = population.rows[i];
    keys.emplace_back(folds[i], groups.empty() ? 0 : groups.codes[row], row);
  }
  std::sort(keys.begin(), keys.end());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool new_fold = i == 0 || std::get<0>(keys[i]) != std::get<0>(keys[i - 1]);
    const bool new_group = new_fold || std::get<1>(keys[i]) != std::get<1>(keys[i - 1]);
    if (whole_groups ? new_fold : new_group) block_starts_.push_back(unit_starts_.size());
    if (!whole_groups || new_group) unit_starts_.push_back(i);
    rows_.push_back(std::get<2>(keys[i]));
  }
  block_starts_.push_back(unit_starts_.size());
  unit_starts_.push_back(rows_.size());
}

std::vector<ClassId> LabelShuffler::shuffled(std::uint64_t seed) const {
  Random random(seed);
  std::vector<ClassId> unit_labels(unit_starts_.size() - 1);
  for (std::size_t unit = 0; unit < unit_labels.size(); ++unit)
    unit_labels[unit] = labels_[rows_[unit_starts_[unit]]];
  for (std::size_t block = 0; block + 1 < block_starts_.size(); ++block) {
    random.shuffle(std::span(unit_labels)
                       .subspan(block_starts_[block], block_starts_[block + 1] - block_starts_[block]));
  }
  std::vector<ClassId> labels = labels_;
  for (std::size_t unit = 0; unit < unit_labels.size(); ++unit) {
    for (std::size_t i = unit_starts_[unit]; i < unit_starts_[unit + 1]; ++i)
      labels[rows_[i]] = unit_labels[unit];
  }
  return labels;
}

}  // namespace cleave
