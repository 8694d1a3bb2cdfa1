#include "studies.hpp"

#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::engine_test {
namespace {

TEST_CASE("leave-one-out fisher on iris is wrong on rows 71, 84 and 134 only") {
  const testing::Scratch folder;
  std::filesystem::copy(testing::source_path("configs/data/iris.csv"), folder / "d.csv");
  const Predictions all =
      joined(compute_all(folder, "datasets: {d: d.csv}\nmethods: {m: fisher}\nvalidation: leave_one_out")[0]);
  std::vector<std::uint32_t> wrong;
  for (std::size_t i = 0; i < all.rows.size(); ++i) {
    if (all.predicted[i] != all.truth[i]) wrong.push_back(all.rows[i]);
  }
  CHECK(wrong == std::vector<std::uint32_t>{71, 84, 134});
}

TEST_CASE("what a dataset cannot meet is skipped in a grid, and otherwise refused") {
  const testing::Scratch folder;
  Blobs{}.write(folder);
  const Plan plan = plan_of(folder, R"(
datasets: {d: d.csv}
validation: {holdout: {train_per_class: {grid: [5, 30]}}}
methods: {m: [{pca: {components: {grid: [2, 9]}}}, fisher]})");
  CHECK(plan.datasets[0].series[0].skipped.empty());
  CHECK_FALSE(plan.datasets[0].series[1].skipped.empty());
  CHECK(plan.datasets[1].batches.empty());
  CHECK_THROWS_WITH(plan_of(folder, "datasets: {d: d.csv}\nmethods: {m: [{pca: {components: 9}}, fisher]}"),
                    Catch::Contains("e.yaml:2"));
  CHECK_THROWS_WITH(plan_of(folder, "datasets: {d: d.csv}\nmethods: {m: mse}\nmetrics: [f1]"),
                    Catch::Contains("two classes"));
  CHECK_THROWS_WITH(plan_of(folder, "datasets: {d: d.csv}\nmethods: {m: mse}\nvalidation: predefined"),
                    Catch::Contains("`fold`"));
}

TEST_CASE("stored weights are the model's, times each feature's deviation in the training rows") {
  const testing::Scratch folder;
  folder.write("d.csv", "x,flat,part,class\n1,5,-1,a\n3,5,-1,a\n5,5,-1,b\n7,5,-1,b\n100,9,0,b\n");
  const std::vector<FoldWeights> weights =
      compute_all(folder,
                  "datasets: {d: {path: d.csv, fold: part}}\nmethods: {m: fisher}\nkeep_weights: true")[0][0]
          .weights;
  REQUIRE(weights.size() == 1);
  CHECK(weights[0].of_class == 1);
  REQUIRE(weights[0].features == std::vector<std::uint32_t>{0});
  CHECK(weights[0].weights[0] == Approx((6 - 2) / 1.0 * std::sqrt(5)));
}

TEST_CASE("a class absent from a training set is never predicted there") {
  const testing::Scratch folder;
  folder.write("d.csv", "x,class\n0,a\n0.2,a\n0.1,a\n5,b\n9,c\n9.3,c\n9.1,c\n");
  const bool reuse = GENERATE(true, false);
  const Predictions all = joined(compute_all(
      folder, "datasets: {d: d.csv}\nmethods: {m: fisher}\nvalidation: leave_one_out\nmetrics: [log_loss]",
      reuse)[0]);
  CHECK(all.predicted == std::vector<ClassId>{0, 0, 0, 2, 2, 2, 2});
  CHECK(all.scores[3 * 3 + 1] == -HUGE_VAL);
}

TEST_CASE("folds with and without probabilities pool as log-odds") {
  const Predictions plain{{1}, {0}, {1}, {}, {}, {0}, {0}, {0.5, -0.5}, false};
  const Predictions probable{{1}, {0}, {2}, {}, {}, {1}, {1}, {std::log(0.2), std::log(0.8)}, true};
  const bool plain_first = GENERATE(true, false);
  Predictions all = plain_first ? plain : probable;
  append(all, plain_first ? probable : plain);
  CHECK_FALSE(all.log_probabilities);
  CHECK(all.scores.at(plain_first ? 3 : 1) == Approx(std::log(4) / 2));
}

TEST_CASE("a key follows the content, and not names or the number of repeats") {
  const testing::Scratch folder;
  Blobs{}.write(folder);
  const auto key = [&](const std::string& config, bool reuse = true) {
    return plan_of(folder, config, reuse).datasets[0].series[0].key.hex();
  };
  const std::string config = "datasets: {d: d.csv}\nmethods: {m: mse}\n";
  const std::string first = key(config);
  std::filesystem::copy(folder / "d.csv", folder / "moved.csv");
  CHECK(key("name: other\ndatasets: {e: moved.csv}\nmethods: {n: {mse: {ridge: 0}}, more: "
            "fisher}\nvalidation: {kfold: {repeats: 3}}") == first);
  CHECK(key(config, false) != first);
  for (const char* change :
       {"seed: 1", "validation: {kfold: {folds: 9}}", "keep_scores: true", "metrics: [mcc]"})
    CHECK(key(config + change) != first);
  CHECK(key("datasets: {d: d.csv}\nmethods: {m: {mse: {ridge: 1e-9}}}") != first);
  Blobs{.seed = 1}.write(folder);
  CHECK(key(config) != first);
}

}  // namespace
}  // namespace cleave::engine_test
