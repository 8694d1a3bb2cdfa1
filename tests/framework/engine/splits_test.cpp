#include "engine/splits.hpp"
#include "engine/permutation.hpp"

#include <cleave/random.hpp>

#include <catch2/catch.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace cleave {
namespace {

using Scheme = Validation::Scheme;

// A table of labels alone, and the population of all its rows.
struct Rows {
  Rows(std::vector<ClassId> labels, const std::vector<std::uint32_t>& groups = {}) {
    table.labels = std::move(labels);
    table.classes.resize(*std::max_element(table.labels.begin(), table.labels.end()) + std::size_t{1});
    if (!groups.empty())
      table.groups = {
          std::vector<std::string>(*std::max_element(groups.begin(), groups.end()) + std::size_t{1}), groups};
    ids = validated_rows(table, {});
  }
  OldPopulation population() const { return {table, table.labels, ids}; }
  std::vector<std::size_t> sizes(std::span<const RowId> part) const {
    return OldPopulation{table, table.labels, part}.class_sizes();
  }

  Table table;
  std::vector<RowId> ids;
};

// 40 subjects of 2 to 12 rows, of whom every fourth is in the second class.
Rows subjects(std::uint64_t seed) {
  Random random(seed);
  std::vector<ClassId> labels;
  std::vector<std::uint32_t> groups;
  for (std::uint32_t subject = 0; subject < 40; ++subject) {
    groups.resize(groups.size() + 2 + random.below(11), subject);
    labels.resize(groups.size(), subject % 4 == 0 ? 1 : 0);
  }
  return {labels, groups};
}

bool divides_a_group(const Rows& rows, const Parts& parts) {
  std::map<std::uint32_t, std::size_t> part_of;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (const RowId row : parts[part]) {
      if (part_of.try_emplace(rows.table.groups.codes[row], part).first->second != part) return true;
    }
  }
  return false;
}

TEST_CASE("k folds hold each row once, and differ by at most one row overall and in each class") {
  const std::uint64_t seed = GENERATE(range(0U, 30U));
  Random random(seed);
  std::vector<ClassId> labels(20 + random.below(100));
  for (ClassId& label : labels) label = static_cast<ClassId>(random.below(1 + random.below(5)));
  const Rows rows(labels);
  const OldSplits splits = draw_splits({.folds = 2 + random.below(19)}, rows.population(), seed);
  CHECK(std::is_permutation(splits.parts.rows.begin(), splits.parts.rows.end(), rows.ids.begin(),
                            rows.ids.end()));
  for (std::size_t k = 0; k <= rows.table.classes.size(); ++k) {
    std::set<std::size_t> sizes;
    for (std::size_t fold = 0; fold < splits.folds; ++fold) {
      sizes.insert(k < rows.table.classes.size() ? rows.sizes(splits.parts[fold])[k]
                                                 : splits.parts[fold].size());
    }
    REQUIRE(*sizes.rbegin() - *sizes.begin() <= 1);
  }
}

TEST_CASE("a seed gives the same folds on every platform and in every release") {
  const Rows rows({0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1});
  CHECK(draw_splits({.folds = 3}, rows.population(), 7).parts.rows ==
        std::vector<RowId>{3, 4, 6, 8, 1, 2, 7, 11, 0, 5, 9, 10});
}

TEST_CASE("holdout is stratified, by a fraction or by rows per class") {
  std::vector<ClassId> labels(100, 0);
  std::fill_n(labels.begin(), 20, 1);
  const Rows rows(labels);
  const auto draw = [&](std::optional<std::size_t> per_class) {
    return draw_splits({.scheme = Scheme::holdout, .test_fraction = 0.25, .train_per_class = per_class},
                       rows.population(), 1)
        .parts;
  };
  CHECK(rows.sizes(draw(std::nullopt)[0]) == std::vector<std::size_t>{20, 5});
  CHECK(rows.sizes(draw(7)[1]) == std::vector<std::size_t>{7, 7});
  CHECK(rows.sizes(draw(7)[0]) == std::vector<std::size_t>{73, 13});
  CHECK_THROWS_AS(draw(20), Infeasible);
}

TEST_CASE("no split divides a group, and the folds stay close to stratified") {
  const std::uint64_t seed = GENERATE(range(0U, 10U));
  const Rows rows = subjects(seed);
  const OldSplits folds = draw_splits({.folds = 5}, rows.population(), seed);
  CHECK_FALSE(divides_a_group(rows, folds.parts));
  CHECK(folds.parts.rows != draw_splits({.folds = 5}, rows.population(), seed + 100).parts.rows);
  const std::vector<std::size_t> totals = rows.population().class_sizes();
  for (std::size_t fold = 0; fold < 5; ++fold) {
    for (std::size_t k = 0; k < 2; ++k) {
      REQUIRE(static_cast<double>(rows.sizes(folds.parts[fold])[k]) ==
              Approx(static_cast<double>(totals[k]) / 5).margin(5));
    }
  }
  const Parts held = draw_splits({.scheme = Scheme::holdout}, rows.population(), seed).parts;
  CHECK_FALSE(divides_a_group(rows, held));
  CHECK(static_cast<double>(held[0].size()) == Approx(0.3 * static_cast<double>(rows.ids.size())).margin(5));
  const Parts few =
      draw_splits({.scheme = Scheme::holdout, .train_per_class = 9}, rows.population(), seed).parts;
  CHECK_FALSE(divides_a_group(rows, few));
  CHECK(rows.sizes(few[1]) == std::vector<std::size_t>{9, 9});
  CHECK(draw_splits({.scheme = Scheme::leave_one_out}, rows.population(), seed).folds == 40);
  const Parts singles = draw_splits({.folds = 40}, rows.population(), seed).parts;
  CHECK(std::adjacent_find(singles.starts.begin(), singles.starts.end()) == singles.starts.end());
  CHECK_THROWS_AS(draw_splits({.folds = 41}, rows.population(), seed), Infeasible);
}

TEST_CASE("repeats differ even when a few groups have one best balance") {
  Random random(1);
  std::vector<ClassId> labels(200);
  std::vector<std::uint32_t> groups(200);
  for (std::uint32_t row = 0; row < 200; ++row) {
    labels[row] = random.below(3) == 0 ? 1 : 0;
    groups[row] = row % 12;
  }
  const Rows rows(labels, groups);
  const Scheme scheme = GENERATE(Scheme::holdout, Scheme::kfold);
  std::set<std::set<std::vector<RowId>>> partitions;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Parts parts = draw_splits({.scheme = scheme, .folds = 4}, rows.population(), seed).parts;
    std::set<std::vector<RowId>> partition;
    for (std::size_t part = 0; part < parts.size(); ++part)
      partition.emplace(parts[part].begin(), parts[part].end());
    partitions.insert(partition);
  }
  CHECK(partitions.size() >= 16);
}

TEST_CASE("inner folds shrink to the smallest class") {
  CHECK(inner_validation({.folds = 5}, Rows({0, 0, 0, 0, 0, 0, 1, 1, 1}).population()).folds == 3);
  CHECK(inner_validation({.folds = 5}, Rows({0, 0, 0, 0, 0, 0, 1}).population()).folds == 2);
}

TEST_CASE("a permutation keeps the structure of groups and predefined folds") {
  Rows rows({0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 0, 0}, {0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4});
  Validation validation;
  std::function<bool(const std::vector<ClassId>&)> holds;
  SECTION("groups of one class trade labels whole") {
    holds = [](const auto& y) {
      return y[0] == y[1] && y[2] == y[4] && y[5] == y[7] && y[0] + y[2] + y[5] + y[8] + y[10] == 2;
    };
  }
  SECTION("mixed groups shuffle their own labels") {
    rows.table.labels[0] = rows.table.labels[5] = 1;
    holds = [](const auto& y) {
      return y[0] + y[1] == 1 && y[5] + y[6] + y[7] == 1 && y[2] + y[3] + y[4] == 3;
    };
  }
  SECTION("a predefined fold keeps its labels") {
    rows.table.folds = std::exchange(rows.table.groups, {});
    rows.table.labels[0] = 1;
    validation.scheme = Scheme::predefined;
    holds = [](const auto& y) { return y[0] + y[1] == 1 && y[2] + y[3] + y[4] == 3; };
  }
  const LabelShuffler shuffler(rows.population(), validation);
  std::set<std::vector<ClassId>> seen;
  for (std::uint64_t seed = 0; seed < 20; ++seed) REQUIRE(holds(*seen.insert(shuffler.shuffled(seed)).first));
  CHECK(seen.size() > 1);
}

}  // namespace
}  // namespace cleave
