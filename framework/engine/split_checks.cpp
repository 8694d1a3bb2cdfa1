#include "engine/split_checks.hpp"

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

constexpr const char* nothing_to_test = "the split leaves no row to test";
constexpr const char* nothing_to_train_on =
    "there is only one fold or group, which leaves no row to train on";
constexpr const char* divided_group = "the scheme trains on a group, or on a copy of a row, that it tests";

void require(bool holds, const char* otherwise) {
  if (!holds) throw UnsoundSplits(otherwise);
}

std::vector<std::size_t> part_sizes(const Codes& parts, std::size_t rows) {
  require(parts.of_row.size() == rows, "the scheme did not give each row a part");
  std::vector<std::size_t> sizes(parts.count);
  for (const std::uint32_t part : parts.of_row) {
    if (part == no_part) continue;
    require(part < parts.count, "the scheme used more parts than it counted");
    ++sizes[part];
  }
  return sizes;
}

// Where each tested part is trained on all the others, a group may lie in several only if none is tested.
void check_whole_groups(const Splits& splits, const Codes& groups) {
  std::vector<std::uint32_t> part_of(groups.count, no_part);
  for (std::size_t row = 0; row < groups.of_row.size(); ++row) {
    if (splits.parts.of_row[row] == no_part) continue;
    const auto part = std::min(splits.parts.of_row[row], static_cast<std::uint32_t>(splits.folds));
    const std::uint32_t before = std::exchange(part_of[groups.of_row[row]], part);
    require(before == no_part || before == part, divided_group);
  }
}

void check_listed_groups(const Splits& splits, const Codes& groups) {
  std::vector<std::vector<std::uint32_t>> groups_in(splits.parts.count);
  for (std::size_t row = 0; row < groups.of_row.size(); ++row) {
    if (splits.parts.of_row[row] != no_part)
      groups_in[splits.parts.of_row[row]].push_back(groups.of_row[row]);
  }
  std::vector<const Splits::Fold*> tested_in(groups.count);
  for (const Splits::Fold& fold : splits.listed) {
    for (const std::uint32_t part : fold.test) {
      for (const std::uint32_t group : groups_in[part]) tested_in[group] = &fold;
    }
    for (const std::uint32_t part : fold.training) {
      for (const std::uint32_t group : groups_in[part]) require(tested_in[group] != &fold, divided_group);
    }
  }
}

void check_listed(const Splits& splits, const SplitTraits& traits) {
  require(splits.listed.size() == splits.folds, "the scheme listed another number of folds than it counted");
  std::vector<bool> tested(splits.parts.count);
  for (const Splits::Fold& fold : splits.listed) {
    require(!fold.test.empty(), nothing_to_test);
    require(!fold.training.empty(), "the split leaves no row to train on");
    for (const std::uint32_t part : fold.test) {
      require(!tested.at(part), "the scheme tests a row twice in one repeat");
      tested[part] = true;
      require(traits.evidence == Evidence::none ||
                  !std::binary_search(fold.training.begin(), fold.training.end(), part),
              "the scheme trains on a row that it tests");
    }
  }
}

}  // namespace

void check_splits(const Splits& splits, const Population& rows, const SplitTraits& traits) {
  const std::vector<std::size_t> sizes = part_sizes(splits.parts, rows.size());
  const bool keeps_groups = !traits.given && traits.evidence != Evidence::none;
  require(splits.folds > 0, nothing_to_test);
  if (!splits.listed.empty()) {
    check_listed(splits, traits);
    if (keeps_groups) check_listed_groups(splits, rows.groups);
    return;
  }
  require(splits.folds <= sizes.size(), "the scheme tests more parts than it has");
  for (std::size_t fold = 0; fold < splits.folds; ++fold) require(sizes[fold] > 0, nothing_to_test);
  require(std::count_if(sizes.begin(), sizes.end(), [](std::size_t size) { return size > 0; }) > 1,
          nothing_to_train_on);
  if (keeps_groups) check_whole_groups(splits, rows.groups);
}

}  // namespace cleave
