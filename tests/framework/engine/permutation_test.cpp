#include "engine/permutation.hpp"
#include "studies.hpp"

#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <numeric>
#include <set>

namespace cleave::engine_test {
namespace {

using Labels = std::vector<ClassId>;

std::set<Labels> labellings(const Population& rows, bool ordered = false) {
  const LabelShuffler shuffler(rows, ordered);
  std::set<Labels> seen;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Labels labels;
    for (const std::uint32_t donor : shuffler.donors(seed)) labels.push_back(rows.labels[donor]);
    seen.insert(labels);
  }
  return seen;
}

std::vector<double> permuted_values(const std::vector<Result>& results) {
  std::vector<double> values;
  for (const Result& result : results) {
    if (result.predictions.rows.empty())
      values.insert(values.end(), result.values.begin(), result.values.end());
  }
  return values;
}

TEST_CASE("groups of one class exchange their labels, and mixed groups shuffle within") {
  const Population rows{
      {0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0}, {"a", "b"}, {{0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4}, 5}};
  const std::set<Labels> seen = labellings(rows);
  CHECK(seen.size() == 18);
  for (const Labels& y : seen) {
    REQUIRE((y[0] == y[1] && y[2] == y[4] && y[8] == y[9] && y[0] + y[2] + y[8] + y[10] == 2));
    REQUIRE(y[5] + y[6] + y[7] == 1);
  }
  CHECK_THAT(LabelShuffler(rows, false).obstacle(), Catch::Contains("only 18 ways among the groups"));
}

TEST_CASE("no label leaves its given fold, and a group keeps one label across folds") {
  Population rows{{0, 1, 1, 0, 0, 1}, {"a", "b"}, {}, {{0, 0, 0, no_part, no_part, no_part}, 1}};
  CHECK(labellings(rows).size() == 9);
  rows = {{0, 0, 1, 1, 0, 1}, {"a", "b"}, {{0, 0, 1, 1, 2, 3}, 4}, {{0, 1, 0, 1, 0, 1}, 2}};
  CHECK(labellings(rows) == std::set<Labels>{{0, 0, 1, 1, 0, 1}, {1, 1, 0, 0, 0, 1}});
}

TEST_CASE("ordered labels shift in a circle, in the order of their times") {
  Population rows{{1, 0, 1, 0}, {"a", "b"}};
  CHECK(labellings(rows, true).size() == 2);
  rows.times = {1, 3, 2, 4};
  CHECK(labellings(rows, true) == std::set<Labels>{{1, 0, 1, 0}, {1, 0, 0, 1}, {0, 1, 0, 1}, {0, 1, 1, 0}});
  rows = {Labels(20), {"a", "b"}};
  rows.labels[0] = 1;
  CHECK(LabelShuffler(rows, true).obstacle().empty());
  rows.labels[10] = 1;
  CHECK_THAT(LabelShuffler(rows, true).obstacle(), Catch::Contains("only 10 ways"));
}

TEST_CASE("labels that cannot move get no permutations, and the plan says why") {
  const testing::Scratch folder;
  folder.write("d.csv", "x,part,class\n1,1,a\n2,1,a\n3,2,a\n4,2,a\n7,3,b\n8,3,b\n9,4,b\n6,4,b\n");
  const Plan plan = plan_of(folder,
                            "datasets: {d: {path: d.csv, fold: part}}\nmethods: {m: fisher}\nvalidation: "
                            "predefined\npermutations: 99");
  CHECK_THAT(plan.datasets[0].no_permutations, Catch::Contains("only 1 way"));
  CHECK(plan.datasets[0].batches.size() == 4);
}

TEST_CASE("permuted labels score at chance") {
  const testing::Scratch folder;
  Blobs{.separation = 5}.write(folder);
  const std::vector<double> permuted = permuted_values(compute_all(
      folder, "datasets: {d: d.csv}\nmethods: {m: fisher}\nmetrics: [accuracy]\npermutations: 50")[0]);
  REQUIRE(permuted.size() == 50);
  CHECK(std::reduce(permuted.begin(), permuted.end()) / 50 == Approx(1.0 / 3).margin(0.03));
  CHECK(*std::max_element(permuted.begin(), permuted.end()) >
        *std::min_element(permuted.begin(), permuted.end()) + 0.1);
}

TEST_CASE("weights that favour a class follow its label, so that they do not pass for skill") {
  const testing::Scratch folder;
  std::string text = "x,w,class\n";
  Random random(1);
  for (int row = 0; row < 60; ++row)
    text += fmt::format("{},{}\n", random.normal(), row % 2 == 0 ? "9,a" : "1,b");
  folder.write("d.csv", text);
  for (const double accuracy :
       permuted_values(compute_all(folder,
                                   "datasets: {d: {path: d.csv, weight: w}}\nmethods: {m: "
                                   "majority}\nmetrics: [accuracy]\npermutations: 5")[0])) {
    CHECK(accuracy == Approx(0.9));
  }
}

}  // namespace
}  // namespace cleave::engine_test
