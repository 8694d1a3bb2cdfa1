#include "framework/engine/studies.hpp"
#include "support/pages.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <cmath>
#include <numeric>

namespace cleave::engine_test {
namespace {

using Catch::Contains;

// One feature, whose mean is `shift` in the rare class and 0 in the other, and three folds in turn.
void write_rare(const testing::Scratch& folder, std::size_t rows, double shift, double scale = 1) {
  Random random(1);
  std::string text = "x,fold,class\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const bool is_rare = row % 5 == 0;
    text += fmt::format("{},{},{}\n", scale * (random.normal() + (is_rare ? shift : 0)), row % 3,
                        is_rare ? "rare" : "common");
  }
  folder.write("d.csv", text);
}

Results results_of(const testing::Scratch& folder, const std::string& methods, const std::string& more = "",
                   const std::string& roles = "") {
  return compute_all(folder, "datasets: {d: {path: d.csv, fold: fold" + roles +
                                 "}}\nvalidation: predefined\nkeep_scores: true\nmethods: " + methods + "\n" +
                                 more);
}

double mean_value(const std::vector<Result>& folds) {
  double sum = 0;
  for (const Result& fold : folds) sum += fold.values.at(0);
  return sum / static_cast<double>(folds.size());
}

double cut_of(const Result& result) {
  for (const FoldDiagnostic& note : result.diagnostics) {
    if (note.diagnostic.key == "cut") return std::get<double>(note.diagnostic.value);
  }
  FAIL("no cut was recorded: " << result.message);
  return 0;
}

// Two inner folds in which nearest_mean has g = 4 x, and a test fold at the given places.
void write_symmetric(const testing::Scratch& folder, const std::vector<double>& tested) {
  std::string text = "x,fold,class\n";
  for (const char* fold : {"1", "2"}) {
    for (const double x : {-6, -2, -1, 1}) text += fmt::format("{},{},a\n", x, fold);
    for (const double x : {-0.5, 2.0, 3.0, 3.5}) text += fmt::format("{},{},b\n", x, fold);
  }
  for (const double x : tested) text += fmt::format("{},0,a\n", x);
  folder.write("d.csv", text);
}

constexpr const char* inner_folds = "tuning: {validation: predefined}\n";

TEST_CASE("a cut is the best midpoint nearest 0, or the highest that reaches a sensitivity") {
  const testing::Scratch folder;
  write_symmetric(folder, {0});
  const auto cut = [&](const std::string& values, const std::string& more = "",
                       const std::string& roles = "") {
    return cut_of(results_of(folder, "{m: [{threshold: " + values + "}, nearest_mean]}", inner_folds + more,
                             roles)[0][0]) /
           4;
  };
  CHECK(cut("{}") == Approx(-0.75));  // as good as 1.5
  CHECK(cut("{sensitivity: 0.75}") == Approx(1.5));
  CHECK(cut("{sensitivity: 0.76}") == Approx(-0.75));
  CHECK(cut("{metric: cost}", "", ", costs: {a: 3}") == Approx(1.5));
  CHECK(cut("{}", "metrics: [sensitivity, cost]", ", costs: {a: 3}") == Approx(1.5));
  CHECK(cut("{}", "metrics: [roc_auc, cost]", ", costs: {a: 3}") == Approx(-0.75));
}

TEST_CASE("calibration gives Platt's sigmoid, or the pooled shares joined by lines") {
  const testing::Scratch folder;
  write_symmetric(folder, {-3, -0.75, 0, 1.5, 9});
  const Results results =
      results_of(folder, "{a: [calibrate, nearest_mean], b: [{calibrate: {method: isotonic}}, nearest_mean]}",
                 inner_folds);
  // From scikit-learn's CalibratedClassifierCV.
  const std::vector<double> sigmoid{0.139676, 0.364456, 0.466193, 0.669481, 0.992698};
  const std::vector<double> isotonic{0, 0.25, 0.5, 0.75, 1};
  for (std::size_t row = 0; row < 5; ++row) {
    CHECK(std::exp(results[0][0].predictions.scores.at(2 * row + 1)) == Approx(sigmoid[row]).margin(1e-5));
    CHECK(std::exp(results[1][0].predictions.scores.at(2 * row + 1)) == Approx(isotonic[row]).margin(1e-9));
  }
}

TEST_CASE("calibrated probabilities do not depend on the scale of the scores") {
  const testing::Scratch folder;
  const std::string method = GENERATE("sigmoid", "isotonic");
  const auto loss = [&](double scale) {
    write_rare(folder, 300, 1, scale);
    return mean_value(results_of(folder, "{m: [{calibrate: {method: " + method + "}}, nearest_mean]}",
                                 "metrics: brier")[0]);
  };
  CHECK(loss(1e5) == Approx(loss(1)));
  CHECK(loss(1e-5) == Approx(loss(1)));
}

TEST_CASE("where a miss costs ten false alarms, the decision turns at a probability of 1/11") {
  const testing::Scratch folder;
  write_rare(folder, 600, 1.5);
  const Predictions all =
      joined(results_of(folder, "{m: [least_cost, fisher]}", "", ", costs: {rare: {common: 10}}")[0]);
  for (std::size_t row = 0; row < all.rows.size(); ++row)
    REQUIRE(all.predicted[row] == (std::exp(all.scores[2 * row + 1]) > 1.0 / 11 ? 1 : 0));
  CHECK(std::count(all.predicted.begin(), all.predicted.end(), 1) > 200);
}

TEST_CASE("class weights fit as priors would, and leave the metrics alone") {
  const testing::Scratch folder;
  write_rare(folder, 300, 1);
  const Results results = results_of(folder, R"({
    plain: logistic, balanced: [class_weights, {logistic: {c: 1e9}}], named: [{class_weights: {weights: {rare: 4}}}, {logistic: {c: 1e9}}]})",
                                     "metrics: sensitivity");
  CHECK(joined(results[1]).predicted == joined(results[2]).predicted);
  CHECK(joined(results[1]).weights.empty());
  CHECK(mean_value(results[1]) > mean_value(results[0]) + 0.25);
}

TEST_CASE("on noise, every decision rule scores at chance") {
  const testing::Scratch folder;
  Blobs{.rows = 600, .features = 60, .classes = 2, .separation = 0, .folds = 3}.write(folder);
  for (const std::vector<Result>& method : results_of(folder, R"({
    a: [threshold, fisher], b: [calibrate, mse], c: [{calibrate: {method: isotonic}}, fisher],
    d: [least_cost, fisher], e: [class_weights, mse], f: [standardize, threshold, {mse: {ridge: {tune: auto}}}]})",
                                                      "metrics: balanced_accuracy")) {
    CHECK(mean_value(method) == Approx(0.5).margin(0.06));
  }
}

TEST_CASE("a calibration's inner folds keep each subject on one side") {
  const testing::Scratch folder;
  Random random(2);
  std::string text = "x,y,fold,who,class\n";
  for (int subject = 0; subject < 90; ++subject) {
    const double x = random.normal();
    const double y = random.normal();
    for (int row = 0; row < 5; ++row)
      text +=
          fmt::format("{},{},{},s{},{}\n", x + 1e-3 * random.normal(), y, subject % 3, subject, subject % 2);
  }
  folder.write("d.csv", text);
  // Inner folds that divided subjects would trust the neighbour fully, and lose about 1.
  CHECK(mean_value(results_of(folder, "{m: [calibrate, nearest_neighbor]}", "metrics: brier",
                              ", group: who")[0]) < 0.6);
}

TEST_CASE("where no inner fold can train on both classes, only their shares are learned") {
  const testing::Scratch folder;
  folder.write("d.csv", "x,fold,class\n0,1,a\n1,1,a\n2,1,a\n9,2,b\n1,0,a\n8,0,b\n");
  const Results results =
      results_of(folder, "{a: [threshold, nearest_mean], b: [calibrate, nearest_mean]}", inner_folds);
  CHECK(cut_of(results[0][0]) == 0);
  // Platt's targets are 2/3 for the one positive row, and 1/5 for the three others.
  CHECK(std::exp(results[1][0].predictions.scores.at(1)) == Approx((2.0 / 3 + 3.0 / 5) / 4));
}

TEST_CASE("a decision that cannot be made is refused before the run") {
  const testing::Scratch folder;
  Blobs{}.write(folder);
  const auto plan = [&](const std::string& chain) {
    return plan_of(folder, "datasets: {d: d.csv}\nmethods: {m: " + chain + "}");
  };
  CHECK_THROWS_WITH(plan("[least_cost, mse]"), Contains("put calibrate after it"));
  CHECK_THROWS_WITH(plan("[least_cost, one_vs_one, fisher]"), Contains("needs probabilities"));
  CHECK_THROWS_WITH(plan("[threshold, fisher]"), Contains("two classes"));
  CHECK_THROWS_WITH(plan("[{class_weights: {weights: {c9: 2}}}, fisher]"), Contains("'c9'"));
  CHECK(plan("[least_cost, calibrate, linear_svm]").fits > 0);
}

TEST_CASE("the page on decisions leads to a cut, a calibration figure and a query that runs") {
  const testing::Scratch folder;
  std::filesystem::copy(testing::source_path("configs/data/wdbc.csv"), folder.path());
  CHECK_THAT(follow_page("docs/decisions.md", folder), Contains("sensitivity") && Contains("malignant|2"));
  CHECK_THAT(folder.read("report.html"), Contains("alibration"));
}

}  // namespace
}  // namespace cleave::engine_test
