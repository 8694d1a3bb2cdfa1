#include "drawing.hpp"

#include <catch2/catch.hpp>

namespace cleave::splits_test {
namespace {

Population in_turn(std::size_t size) {
  std::vector<ClassId> labels(size);
  for (std::size_t row = 0; row < size; ++row) labels[row] = static_cast<ClassId>(row % 2);
  return rows_of(labels);
}

TEST_CASE("forward gives the folds of scikit-learn's TimeSeriesSplit") {
  const Drawn folds = draw("forward", {{"folds", 3}, {"gap", 2}}, in_turn(14));
  CHECK(tested(folds) == std::vector<Rows>{{5, 6, 7}, {8, 9, 10}, {11, 12, 13}});
  CHECK(folds[0].training == Rows{0, 1, 2});
  CHECK(folds[2].training == Rows{0, 1, 2, 3, 4, 5, 6, 7, 8});
  CHECK_THROWS_WITH(draw("forward", {{"folds", 3}, {"gap", 5}}, in_turn(14)), Catch::Contains("gap of 5"));
}

TEST_CASE("blocked gives the first blocks one row more, and leaves a gap on both sides") {
  const Drawn folds = draw("blocked", {{"folds", 3}, {"gap", 1}}, in_turn(11));
  CHECK(tested(folds) == std::vector<Rows>{{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10}});
  CHECK(folds[0].training == Rows{5, 6, 7, 8, 9, 10});
  CHECK(folds[1].training == Rows{0, 1, 2, 9, 10});
}

TEST_CASE("unshuffled folds are those of scikit-learn's StratifiedKFold") {
  CHECK(
      tested(draw("kfold", {{"folds", 3}, {"shuffle", false}}, rows_of({1, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0}))) ==
      std::vector<Rows>{{0, 1, 2, 4}, {3, 5, 7, 8}, {6, 9, 10}});
}

TEST_CASE("ordered folds follow the times, keep equal ones together and leave their gap") {
  const std::uint64_t seed = GENERATE(range(0U, 20U));
  Random random(seed);
  Population rows = in_turn(150);
  for (std::size_t row = 0; row < rows.size(); ++row)
    rows.times.push_back(static_cast<double>(random.below(1 + random.below(40))));
  const std::size_t gap = random.below(4);
  for (const std::string scheme : {"forward", "blocked", "kfold"}) {
    const Drawn folds = draw(scheme.c_str(), {{"folds", 4}, {"gap", gap}, {"shuffle", false}}, rows);
    REQUIRE(folds.size() == 4);
    for (const Splits::Fold& fold : folds) {
      for (const std::uint32_t trained : fold.training) {
        const double time = rows.times[trained];
        const auto earlier = [&](std::uint32_t row) { return rows.times[row] < time; };
        const auto later = [&](std::uint32_t row) { return rows.times[row] > time; };
        const auto before =
            static_cast<std::size_t>(std::count_if(fold.test.begin(), fold.test.end(), earlier));
        const auto after = static_cast<std::size_t>(std::count_if(fold.test.begin(), fold.test.end(), later));
        REQUIRE(before + after == fold.test.size());
        if (scheme != "kfold") REQUIRE((before == 0 || (scheme == "blocked" && after == 0)));
      }
      if (scheme == "blocked") REQUIRE(fold.training.size() + fold.test.size() + gap <= rows.size());
    }
  }
}

TEST_CASE("too few times are refused, but tuning makes do with fewer folds") {
  Population rows = in_turn(12);
  rows.times = {1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 3};
  CHECK_THROWS_WITH(draw("forward", {}, rows), Catch::Contains("6 different times"));
  rows.is_training_set = true;
  CHECK(tested(draw("forward", {}, rows)) == std::vector<Rows>{{8, 9}, {10, 11}});
}

TEST_CASE("subjects who are seen at every time cannot be tested forward") {
  Population rows = in_turn(60);
  rows.groups.count = 3;
  for (std::uint32_t row = 0; row < 60; ++row) rows.groups.of_row.push_back(row % 3);
  CHECK_THROWS_WITH(draw("forward", {}, rows), Catch::Contains("no group that it tests"));
}

TEST_CASE("rows without a fold of their own are only trained on") {
  Population rows = in_turn(6);
  rows.folds = {{no_part, 1, 0, no_part, 0, 1}, 2};
  const Drawn folds = draw("predefined", {}, rows);
  CHECK(tested(folds) == std::vector<Rows>{{2, 4}, {1, 5}});
  CHECK(folds[0].training == Rows{0, 1, 3, 5});
}

}  // namespace
}  // namespace cleave::splits_test
