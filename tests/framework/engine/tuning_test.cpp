#include "studies.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>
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

TEST_CASE("tuning follows the first metric that punishes both errors and is defined") {
  const testing::Scratch folder;
  Blobs{.classes = 2}.write(folder);
  const auto tuned_for = [&](const std::string& more) {
    const Plan plan = plan_of(folder, R"(
datasets: {d: d.csv}
methods: {a: {fisher: {shrinkage: {tune: [0, 1]}}}, b: {mse: {ridge: {tune: [0, 1]}}}, c: mse}
)" + more);
    const std::vector<Series>& series = plan.datasets[0].series;
    return series[0].tuned_for + " " + series[1].tuned_for + series[2].tuned_for;
  };
  CHECK(tuned_for("") == "accuracy accuracy");
  CHECK(tuned_for("metrics: [sensitivity, log_loss, f1]") == "log_loss f1");
  CHECK(tuned_for("metrics: [precision, specificity]") == "balanced_accuracy balanced_accuracy");
  CHECK(tuned_for("metrics: [roc_auc, mcc]\ntuning: {validation: leave_one_out}") == "mcc mcc");
  CHECK_THROWS_WITH(tuned_for("tuning: {metric: log_loss}"), Catch::Contains("'b' gives no probabilities"));
  CHECK_THROWS_WITH(tuned_for("tuning: {metric: roc_auc, validation: leave_one_out}"),
                    Catch::Contains("one row each"));
}

TEST_CASE("a path of automatic candidates gives the answers of separate fits") {
  const testing::Scratch folder;
  Blobs{.features = 12, .classes = GENERATE(2U, 3U), .separation = 0.6}.write(folder);
  const std::string config = R"(
datasets: {d: d.csv}
validation: {kfold: {folds: 2}}
tuning: {validation: {kfold: {folds: 3}}, rule: one_se}
keep_weights: true
methods:
  lasso: [standardize, {logistic: {l1_ratio: 1, c: {tune: auto}}}]
  svm: [standardize, {linear_svm: {c: {tune: auto}}}]
  pairs: [one_vs_one, {mse: {ridge: {tune: auto}}}]
  both: [{select: {count: {tune: auto}}}, {nearest_neighbor: {k: {tune: auto}}}])";
  const Results shared = compute_all(folder, config);
  const Results alone = compute_all(folder, config, false);
  for (std::size_t method = 0; method < shared.size(); ++method) {
    CAPTURE(method);
    CHECK(joined(shared[method]).predicted == joined(alone[method]).predicted);
    const std::vector<PathPoint>& path = shared[method][0].path;
    REQUIRE(path.size() == alone[method][0].path.size());
    for (std::size_t i = 0; i < path.size(); ++i) CHECK(path[i].score == alone[method][0].path[i].score);
  }
  const std::vector<PathPoint>& lasso = shared[0][0].path;
  CHECK(lasso.at(0).features < 2);
  CHECK(lasso.back().features > 4);
}

TEST_CASE("automatic candidates come from the training rows alone") {
  const testing::Scratch folder;
  const Blobs data{.classes = 2, .folds = 3};
  std::vector<std::vector<double>> cells = data.values();
  const auto values = [&] {
    data.write(folder, cells);
    const Results results = compute_all(folder, R"(
datasets: {d: {path: d.csv, fold: fold}}
validation: predefined
methods: {m: {logistic: {l1_ratio: 1, c: {tune: auto}}}})");
    return std::pair(results[0][0].path.at(0).value, results[0][1].path.at(0).value);
  };
  const auto before = values();
  cells[0][0] = 500;  // a row of the first fold
  const auto after = values();
  CHECK(after.first == Approx(before.first));
  CHECK(after.second != Approx(before.second));
}

TEST_CASE("a default metric that the inner folds leave undefined gives way") {
  const testing::Scratch folder;
  std::string text = "x,who,class\n";
  Random random(1);
  for (int row = 0; row < 40; ++row) text += fmt::format("{},s{},{}\n", random.normal(), row % 8, row % 2);
  folder.write("d.csv", text);
  const Result result = compute_all(folder, R"(
datasets: {d: {path: d.csv, group: who}}
methods: {m: {fisher: {shrinkage: {tune: [0, 1]}}}}
metrics: [roc_auc]
validation: {kfold: {folds: 4}}
tuning: {validation: leave_one_out})")[0][0];
  REQUIRE(result.status == Result::Status::done);
  CHECK_THAT(std::get<std::string>(result.diagnostics.back().diagnostic.value),
             Catch::Contains("tuned for balanced_accuracy"));
}

TEST_CASE("one_se takes the earliest candidate within a standard error of the best") {
  const testing::Scratch folder;
  const std::string start =
      "datasets: {d: {path: d.csv, fold: fold}}\nvalidation: predefined\nmetrics: [brier]\n";
  const std::string list = "[1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]";
  const std::string tuned =
      start + "methods: {m: {fisher: {shrinkage: {tune: " + list + "}}}}\ntuning: {validation: predefined";
  // With correlated features, some shrinkage is better than all.
  std::vector<std::vector<double>> cells =
      Blobs{.rows = 120, .features = 30, .classes = 2, .separation = 0.4}.values();
  for (std::vector<double>& row : cells) std::partial_sum(row.begin(), row.end(), row.begin());
  Blobs{.features = 30, .classes = 2, .folds = 5}.write(folder, cells);
  const double best = diagnostic_number(compute_all(folder, tuned + "}")[0][4], "tuned.shrinkage");
  const double simple =
      diagnostic_number(compute_all(folder, tuned + ", rule: one_se}")[0][4], "tuned.shrinkage");

  std::vector<std::vector<double>> training;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i / 2 % 5 != 4) training.push_back(cells[i]);
  }
  Blobs{.features = 30, .classes = 2, .folds = 4}.write(folder, training);
  std::vector<arma::running_stat<double>> losses;
  const std::string grid = start + "methods: {m: {fisher: {shrinkage: {grid: " + list + "}}}}";
  for (const auto& folds : compute_all(folder, grid)) {
    losses.emplace_back();
    for (const Result& fold : folds) losses.back()(fold.values[0]);
  }
  const auto& least = losses.at(static_cast<std::size_t>(std::lround(10 - 10 * best)));
  const auto first = std::find_if(losses.begin(), losses.end(), [&](const auto& loss) {
    return loss.mean() <= least.mean() + least.stddev() / 2;
  });
  CHECK(simple > best);
  CHECK(simple == Approx(1 - 0.1 * static_cast<double>(first - losses.begin())));
}

}  // namespace
}  // namespace cleave::engine_test
