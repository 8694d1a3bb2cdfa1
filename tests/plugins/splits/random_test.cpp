#include "drawing.hpp"

#include <catch2/catch.hpp>

#include <set>

namespace cleave::splits_test {
namespace {

using Sizes = std::vector<std::size_t>;

// 40 subjects of 2 to 12 rows, of whom every fourth is in the second class.
Population subjects(std::uint64_t seed) {
  Random random(seed);
  std::vector<ClassId> labels;
  Rows groups;
  for (std::uint32_t subject = 0; subject < 40; ++subject) {
    groups.resize(groups.size() + 2 + random.below(11), subject);
    labels.resize(groups.size(), subject % 4 == 0 ? 1 : 0);
  }
  return rows_of(labels, groups);
}

bool divides_a_group(const Population& rows, const Drawn& folds) {
  return std::any_of(folds.begin(), folds.end(), [&](const Splits::Fold& fold) {
    std::set<std::uint32_t> groups;
    for (const std::uint32_t row : fold.test) groups.insert(rows.groups.of_row[row]);
    return std::any_of(fold.training.begin(), fold.training.end(),
                       [&](std::uint32_t row) { return groups.contains(rows.groups.of_row[row]); });
  });
}

TEST_CASE("k folds hold each row once, and differ by at most one row overall and in each class") {
  const std::uint64_t seed = GENERATE(range(0U, 30U));
  Random random(seed);
  std::vector<ClassId> labels(20 + random.below(100));
  for (ClassId& label : labels) label = static_cast<ClassId>(random.below(1 + random.below(5)));
  const Population rows = rows_of(labels);
  const Drawn folds =
      draw("kfold", {{"folds", 2 + random.below(19)}, {"shuffle", seed % 2 == 0}}, rows, seed);
  Rows all;
  for (const Splits::Fold& fold : folds) all.insert(all.end(), fold.test.begin(), fold.test.end());
  std::sort(all.begin(), all.end());
  CHECK(all == rows.in_order());
  for (std::size_t k = 0; k <= rows.classes.size(); ++k) {
    std::set<std::size_t> sizes;
    for (const Splits::Fold& fold : folds)
      sizes.insert(k < rows.classes.size() ? class_sizes(rows, fold.test)[k] : fold.test.size());
    REQUIRE(*sizes.rbegin() - *sizes.begin() <= 1);
  }
}

TEST_CASE("a seed gives the same folds on every platform and in every release") {
  CHECK(tested(draw("kfold", {{"folds", 3}}, rows_of({0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1}), 7)) ==
        std::vector<Rows>{{3, 4, 6, 8}, {1, 2, 7, 11}, {0, 5, 9, 10}});
}

TEST_CASE("holdout is stratified, by a fraction or by rows per class") {
  std::vector<ClassId> labels(100, 0);
  std::fill_n(labels.begin(), 20, 1);
  const Population rows = rows_of(labels);
  CHECK(class_sizes(rows, draw("holdout", {{"test_fraction", 0.25}}, rows)[0].test) == Sizes{20, 5});
  const Splits::Fold few = draw("holdout", {{"train_per_class", 7}}, rows)[0];
  CHECK(class_sizes(rows, few.training) == Sizes{7, 7});
  CHECK(class_sizes(rows, few.test) == Sizes{73, 13});
  CHECK_THROWS_AS(draw("holdout", {{"train_per_class", 20}}, rows), Infeasible);
}

TEST_CASE("no split divides a group, and the folds stay close to stratified") {
  const std::uint64_t seed = GENERATE(range(0U, 10U));
  const Population rows = subjects(seed);
  for (const char* scheme : {"kfold", "holdout", "leave_one_out", "forward", "blocked"})
    CHECK_FALSE(divides_a_group(rows, draw(scheme, {}, rows, seed)));
  CHECK_FALSE(divides_a_group(rows, draw("kfold", {{"shuffle", false}}, rows, seed)));

  const Drawn folds = draw("kfold", {{"folds", 5}}, rows, seed);
  CHECK(tested(folds) != tested(draw("kfold", {{"folds", 5}}, rows, seed + 100)));
  for (const Splits::Fold& fold : folds) {
    for (std::size_t k = 0; k < 2; ++k) {
      REQUIRE(static_cast<double>(class_sizes(rows, fold.test)[k]) ==
              Approx(static_cast<double>(rows.class_sizes()[k]) / 5).margin(5));
    }
  }
  CHECK(static_cast<double>(draw("holdout", {}, rows, seed)[0].test.size()) ==
        Approx(0.3 * static_cast<double>(rows.size())).margin(5));
  const Drawn few = draw("holdout", {{"train_per_class", 9}}, rows, seed);
  CHECK_FALSE(divides_a_group(rows, few));
  CHECK(class_sizes(rows, few[0].training) == Sizes{9, 9});
  CHECK(draw("leave_one_out", {}, rows).size() == 40);
  CHECK(draw("kfold", {{"folds", 40}}, rows, seed).size() == 40);
  CHECK_THROWS_AS(draw("kfold", {{"folds", 41}}, rows, seed), Infeasible);
}

TEST_CASE("repeats differ even when a few groups have one best balance") {
  Random random(1);
  std::vector<ClassId> labels(200);
  Rows groups(200);
  for (std::uint32_t row = 0; row < 200; ++row) {
    labels[row] = random.below(3) == 0 ? 1 : 0;
    groups[row] = row % 12;
  }
  const char* scheme = GENERATE("holdout", "kfold");
  std::set<std::set<Rows>> partitions;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<Rows> parts = tested(draw(scheme, {{"folds", 4}}, rows_of(labels, groups), seed));
    partitions.emplace(parts.begin(), parts.end());
  }
  CHECK(partitions.size() >= 16);
}

TEST_CASE("inner folds shrink to the smallest class") {
  const auto [rare, folds] = GENERATE(table<std::size_t, std::size_t>({{3, 3}, {1, 2}}));
  std::vector<ClassId> labels(6, 0);
  labels.resize(6 + rare, 1);
  Population rows = rows_of(labels);
  rows.is_training_set = true;
  CHECK(draw("kfold", {{"folds", 5}}, rows).size() == folds);
}

}  // namespace
}  // namespace cleave::splits_test
