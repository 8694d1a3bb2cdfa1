#include "studies.hpp"

#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave::engine_test {
namespace {

double diagnostic_number(const Result& result, const std::string& key) {
  const auto found = std::find_if(result.diagnostics.begin(), result.diagnostics.end(),
                                  [&](const FoldDiagnostic& note) { return note.diagnostic.key == key; });
  REQUIRE(found != result.diagnostics.end());
  return std::get<double>(found->diagnostic.value);
}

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

TEST_CASE("tuning takes the candidate that a separate run on the training rows ranks first") {
  const Blobs data{.rows = 72, .features = 12, .seed = 3, .separation = 0.7, .folds = 4};
  const std::string start =
      "datasets: {d: {csv: {path: d.csv, fold: fold}}}\nvalidation: predefined\nmetrics: [log_loss]\n";
  const testing::Scratch folder;
  data.write(folder);
  const Result tuned = compute_all(folder, start + R"(
tuning: {validation: predefined, metric: log_loss}
methods: {m: {fisher: {shrinkage: {tune: [0, 0.3, 0.6, 0.9]}}}})")[0][3];
  const std::string grid = start + "methods: {m: {fisher: {shrinkage: {grid: [0, 0.3, 0.6, 0.9]}}}}";
  const Results outer = compute_all(folder, grid);

  // The same rows without the last fold.
  const std::vector<std::vector<double>> cells = data.values();
  std::vector<std::vector<double>> training;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i / 3 % 4 != 3) training.push_back(cells[i]);
  }
  Blobs{.features = 12, .folds = 3}.write(folder, training);
  std::vector<double> losses;
  for (const std::vector<Result>& inner : compute_all(folder, grid))
    losses.push_back(inner[0].values[0] + inner[1].values[0] + inner[2].values[0]);
  const auto best = static_cast<std::size_t>(std::min_element(losses.begin(), losses.end()) - losses.begin());
  CHECK(best > 0);
  CHECK(diagnostic_number(tuned, "tuned.shrinkage") == Approx(0.3 * static_cast<double>(best)));
  CHECK(tuned.values == outer[best][3].values);
}

TEST_CASE("tuning passes over a candidate that the data cannot meet, and gives a tie to the earlier") {
  const testing::Scratch folder;
  Blobs{.separation = 50}.write(folder);
  const Results results = compute_all(
      folder, "datasets: {d: d.csv}\nmethods: {m: [{pca: {components: {tune: [9, 3, 2]}}}, fisher]}");
  for (const Result& result : results[0]) CHECK(diagnostic_number(result, "tuned.components") == 3);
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

TEST_CASE("tuning on a class-averaged metric works where the training set lacks a class") {
  const testing::Scratch folder;
  Blobs{}.write(folder);
  folder.write("d.csv", folder.read("d.csv") + "1,2,3,4,a_rare_one\n");
  const std::string metric = GENERATE("macro_f1", "roc_auc");
  const Results results = compute_all(
      folder,
      "datasets: {d: d.csv}\nmethods: {m: {fisher: {shrinkage: {tune: [0, 0.5]}}}}\ntuning: {metric: " +
          metric + "}");
  CHECK(joined(results[0]).rows.size() == 91);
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

TEST_CASE("permuted labels score at chance") {
  const testing::Scratch folder;
  Blobs{.separation = 5}.write(folder);
  const std::vector<Result> results = compute_all(
      folder, "datasets: {d: d.csv}\nmethods: {m: fisher}\nmetrics: [accuracy]\npermutations: 50")[0];
  std::vector<double> permuted;
  for (std::size_t batch = 10; batch < results.size(); ++batch)
    permuted.insert(permuted.end(), results[batch].values.begin(), results[batch].values.end());
  REQUIRE(permuted.size() == 50);
  CHECK(std::reduce(permuted.begin(), permuted.end()) / 50 == Approx(1.0 / 3).margin(0.03));
  CHECK(*std::max_element(permuted.begin(), permuted.end()) >
        *std::min_element(permuted.begin(), permuted.end()) + 0.1);
}

}  // namespace
}  // namespace cleave::engine_test
