#include "studies.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <numeric>

namespace cleave::engine_test {
namespace {

using Catch::Contains;

double share_right(const Predictions& all) {
  return std::transform_reduce(all.truth.begin(), all.truth.end(), all.predicted.begin(), 0.0, std::plus(),
                               std::equal_to()) /
         static_cast<double>(all.truth.size());
}

// Means of noise over a window that moves one step for each row, with labels in runs that mean nothing.
void write_windows(const testing::Scratch& folder) {
  constexpr std::size_t rows = 900;
  constexpr std::size_t width = 10;
  Random random(1);
  std::vector<std::vector<double>> signals(8, std::vector<double>(rows + width));
  for (std::vector<double>& signal : signals)
    std::generate(signal.begin(), signal.end(), [&] { return random.normal(); });
  std::string text = "a,b,c,d,e,f,g,h,class\n";
  for (std::size_t row = 0; row < rows; ++row) {
    for (const std::vector<double>& signal : signals)
      text += fmt::format("{:.5f},", std::reduce(&signal[row], &signal[row + width]) / width);
    text += row / 30 % 2 == 0 ? "up\n" : "down\n";
  }
  folder.write("d.csv", text);
}

TEST_CASE("rows in series are not shuffled, unless the config asks and is told the cost") {
  const testing::Scratch folder;
  write_windows(folder);
  const std::string config = "datasets: {d: d.csv}\nmethods: {m: nearest_neighbor}\n";
  CHECK(share_right(joined(compute_all(folder, config)[0])) < 0.65);
  CHECK(plan_of(folder, config).datasets[0].cautions.empty());
  CHECK(share_right(joined(compute_all(folder, config + "validation: kfold")[0])) > 0.8);
  CHECK_THAT(plan_of(folder, config + "validation: kfold").datasets[0].cautions.at(0), Contains("in series"));
}

TEST_CASE("ordered schemes score noise at chance, and reuse changes none of their predictions") {
  const testing::Scratch folder;
  Blobs{.rows = 600, .classes = 2, .separation = 0}.write(folder);
  const std::string scheme =
      GENERATE("{forward: {gap: 3}}", "{blocked: {folds: 20, gap: 7}}", "{kfold: {shuffle: false}}");
  const std::string config =
      "datasets: {d: d.csv}\nmethods: {m: [standardize, {fisher: {shrinkage: {tune: [0, "
      "0.5]}}}]}\nvalidation: " +
      scheme;
  const Predictions all = joined(compute_all(folder, config)[0]);
  CHECK(share_right(all) == Approx(0.5).margin(0.07));
  CHECK(all.predicted == joined(compute_all(folder, config, false)[0]).predicted);
}

TEST_CASE("the rows choose the scheme that a config leaves open") {
  const testing::Scratch folder;
  std::string text = "day,part,x,class\n";
  Random random(1);
  for (int row = 0; row < 60; ++row)
    text += fmt::format("{},{},{},{}\n", row * 7 % 60, row < 45 ? "train" : "TEST", random.normal(), row % 2);
  folder.write("d.csv", text);
  const auto planned = [&](const std::string& roles, const std::string& more = "") {
    return plan_of(folder, "datasets: {d: {path: d.csv, " + roles + "}}\nmethods: {m: fisher}\n" + more)
        .datasets[0];
  };
  CHECK(planned("drop: [day, part]").validation == "10-fold cross-validation");
  CHECK(planned("time: day, drop: part").validation == "5-fold forward validation");
  CHECK_THAT(planned("time: day, drop: part", "validation: kfold").cautions.at(0), Contains("future"));
  const PlannedDataset aside = planned("fold: part, drop: day");
  CHECK((aside.folds == 1 && aside.train_rows == 45 && aside.test_rows == 15));
}

TEST_CASE("subjects seen at every time are tuned by subject where they are tested by subject") {
  const testing::Scratch folder;
  std::string text = "day,who,x,class\n";
  Random random(1);
  for (int row = 0; row < 60; ++row)
    text += fmt::format("{},s{},{},{}\n", row / 5, row % 5, random.normal(), row % 2);
  folder.write("d.csv", text);
  const std::string config =
      "datasets: {d: {path: d.csv, time: day, group: who}}\nmethods: {m: {mse: {ridge: {tune: [0, 1]}}}}\n";
  CHECK(joined(compute_all(folder, config + "validation: leave_one_out")[0]).rows.size() == 60);
  CHECK_THROWS_WITH(plan_of(folder, config), Contains("no group that it tests"));
}

TEST_CASE("the positive class moves no row, in the inner folds either") {
  const testing::Scratch folder;
  Blobs{.rows = 71, .separation = 0.5}.write(folder);
  const std::string scheme = GENERATE("kfold", "holdout", "{holdout: {train_per_class: 9}}");
  const auto results = [&](const std::string& positive) {
    return compute_all(
        folder,
        "datasets: {d: {path: d.csv, positive: " + positive +
            "}}\nmethods: {m: {mse: {ridge: {tune: [0, 3, 10, 30, 100]}}}}\nvalidation: " + scheme)[0];
  };
  const std::vector<Result> first = results("c0");
  const std::vector<Result> last = results("c2");
  CHECK(joined(first).rows == joined(last).rows);
  for (std::size_t fold = 0; fold < first.size(); ++fold) {
    REQUIRE(first[fold].path.size() == 5);
    for (std::size_t i = 0; i < 5; ++i)
      REQUIRE(first[fold].path[i].score == Approx(last[fold].path[i].score));
  }
}

TEST_CASE("datasets share an origin if, and only if, they are read from the same rows") {
  const testing::Scratch folder;
  Blobs{.seed = 1}.write(folder);
  std::filesystem::rename(folder / "d.csv", folder / "s1.csv");
  Blobs{.folds = 2}.write(folder);
  std::filesystem::copy(folder / "s1.csv", folder / "s2.csv");
  const Plan plan = plan_of(folder, R"(
datasets: {whole: d.csv, less: {path: d.csv, drop: x0}, files: s*.csv, half: {path: d.csv, per: fold}}
methods: {m: fisher})");
  std::string names;
  std::vector<Hash> origins;
  for (const PlannedDataset& dataset : plan.datasets) {
    origins.push_back(dataset.origin);
    names += fmt::format("{}:{} ", dataset.name,
                         std::find(origins.begin(), origins.end(), dataset.origin) - origins.begin());
  }
  CHECK(names == "whole:0 less:0 files[path=s1.csv]:2 files[path=s2.csv]:2 half[fold=0]:4 half[fold=1]:5 ");
}

}  // namespace
}  // namespace cleave::engine_test
