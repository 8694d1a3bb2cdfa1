#include "framework/analysis/stored_study.hpp"
#include "output/json.hpp"

#include <cleave/random.hpp>

#include <catch2/catch.hpp>

#include <cmath>

namespace cleave::testing {
namespace {

using Catch::Contains;

Value comparison_of(StoredStudy& study, const Words& more = {}) {
  Words arguments = {"compare", "--format", "json"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  const Finished finished = study.cleave(arguments);
  INFO(finished);
  REQUIRE(finished.status == 0);
  return parse_json(finished.out);
}

Value first_pair(StoredStudy& study) { return comparison_of(study).at("pairs").list().at(0); }

// Twenty rows of each class, of which each method gets the first few right.
void add_left_out_rows(StoredStudy& study, const std::string& name, const std::vector<std::size_t>& right,
                       bool tilted) {
  PlannedDataset& data = study.add_dataset(name, StoredStudy::Scheme::leave_one_out, 40);
  data.batches = {{.count = 40}};
  for (std::size_t method = 0; method < right.size(); ++method) {
    study.add_rows(method, std::string(40, '1'));
    Result& result = study.result(0);
    result.values.assign(40, 0);
    Predictions& rows = result.predictions;
    rows.fold_sizes.assign(40, 1);
    rows.majorities.clear();
    for (std::size_t row = 0; row < 40; ++row) {
      rows.truth[row] = static_cast<ClassId>(row % 2);
      rows.predicted[row] = row < right[method] ? rows.truth[row] : 1 - rows.truth[row];
      rows.majorities.push_back(tilted ? 1 - rows.truth[row] : 0);
    }
  }
}

TEST_CASE("on tilted splits, beating a method below chance counts only if the constant is beaten too") {
  // The constant is right on every other row, so a method that gets 36 right wins 18 rows and loses 2.
  const auto [right, p] =
      GENERATE(table<std::size_t, double>({{16, 1}, {22, 0.8238029479980469}, {36, 422 / 0x1p20}}));
  StoredStudy study({"a", "b"});
  add_left_out_rows(study, "d", {right, 0}, true);
  CHECK(first_pair(study).at("p").number() == Approx(p));
  CHECK(first_pair(study).at("note").text() == "below_chance");
  CHECK_THAT(study.cleave({"compare"}).out, Contains("also beats the best constant prediction (0.500)"));
}

TEST_CASE("without a tilt, a difference below the constant stays real") {
  StoredStudy study({"a", "b"});
  add_left_out_rows(study, "d", {16, 0}, false);
  CHECK(first_pair(study).at("p").number() == Approx(2 / 0x1p16));
}

TEST_CASE("a tilt on each dataset makes no finding across them") {
  StoredStudy study({"noise", "majority"});
  for (std::size_t d = 0; d < 8; ++d) add_left_out_rows(study, std::to_string(d), {17 + d, 0}, true);
  CHECK(comparison_of(study).at("across").at("pairs").list()[0].at("p").number() > 0.5);
}

TEST_CASE("differences that do not vary get the sign test over one repeat's folds, and no interval") {
  StoredStudy study({"a", "b"});
  study.add_dataset("d", StoredStudy::Scheme::kfold, 3);
  study.add_folds(0, {0.3, 0.7, 0.9});
  study.add_folds(1, {0.2, 0.6, 0.8});
  const Value pair = first_pair(study);
  CHECK(pair.at("p").number() == Approx(0.25));
  for (const char* key : {"low", "high", "p_a_better"}) CHECK(pair.at(key).is_null());
  CHECK_THAT(study.cleave({"compare"}).out, Contains("cannot be told apart from b (sign test, p = 0.250)"));
}

TEST_CASE("a score that does not vary has no interval, and a p that underflows is not 0") {
  StoredStudy study({"a", "b"});
  study.add_dataset("d", StoredStudy::Scheme::holdout, 1);
  study.add_rows(0, std::string(2000, '1'));
  study.add_rows(1, std::string(2000, '0'));
  study.add_dataset("e", StoredStudy::Scheme::kfold, 2);
  study.add_folds(0, {1, 1});
  study.add_folds(1, {0.5, 0.6});
  CHECK(first_pair(study).at("p").number() > 0);
  CHECK(comparison_of(study).at("scores").list().at(2).at("low").is_null());
}

TEST_CASE("weighted rows get the sign-flip test, and their weights are exported") {
  StoredStudy study({"a", "b"});
  study.add_dataset("d", StoredStudy::Scheme::holdout, 1).weighted = true;
  study.add_rows(0, "11110");
  study.add_rows(1, "00011");
  for (const std::size_t back : {0, 1}) study.result(back).predictions.weights = {2.5, 1.25, 3.5, 1, 0.75};
  const Value pair = first_pair(study);
  CHECK(pair.at("test").text() == "sign_flip");
  CHECK(pair.at("difference").number() == Approx(6.5 / 9));
  CHECK(pair.at("p").number() == Approx(4.0 / 16));
  CHECK_THAT(study.cleave({"export", "predictions"}).out,
             Contains("predicted,weight study,d,a,1,1,1,yes,yes,2.5 "));
}

TEST_CASE("the rows of an ordered test set are not taken for independent") {
  StoredStudy study({"a", "b"});
  study.add_dataset("d", StoredStudy::Scheme::holdout, 1).ordered = true;
  study.add_rows(0, "11111111");
  study.add_rows(1, "00000000");
  CHECK_THAT(study.cleave({"compare"}).err, Contains("in order, so they are not independent"));
  CHECK_THAT(study.cleave({"results", "--intervals"}).out, Contains("a 1.000") && !Contains("interval"));
}

void add_scored_rows(StoredStudy& study, std::size_t method, const std::vector<ClassId>& truth,
                     const std::vector<double>& scores) {
  study.plan.keeps_scores = true;
  study.add_rows(method, std::string(truth.size(), '1'));
  Predictions& rows = study.result(0).predictions;
  rows.truth = truth;
  for (const double score : scores) rows.scores.insert(rows.scores.end(), {-score, score});
}

TEST_CASE("DeLong's test and interval agree with the placements of every pair of rows") {
  StoredStudy study({"a", "b"}, "roc_auc", {.needs_scores = true, .ranks_rows = true});
  study.add_dataset("d", StoredStudy::Scheme::holdout, 1);
  Random random(3);
  std::vector<ClassId> truth(60);
  std::vector<double> a(60);
  std::vector<double> b(60);
  for (std::size_t row = 0; row < 60; ++row) {
    truth[row] = row < 20 ? 1 : 0;
    a[row] = std::round(2 * random.normal()) + 2 * truth[row];
    b[row] = std::round(a[row] + 3 * random.normal());
  }
  add_scored_rows(study, 0, truth, a);
  add_scored_rows(study, 1, truth, b);
  // The mean over pairs of a's order, less that of b's times `share`, and its standard error.
  const auto by_pairs = [&](double share) {
    const auto order = [](double x, double y) { return x > y ? 1 : x == y ? 0.5 : 0; };
    std::vector<double> placements(60);
    double mean = 0;
    for (std::size_t i = 0; i < 20; ++i) {
      for (std::size_t j = 20; j < 60; ++j) {
        const double value = order(a[i], a[j]) - share * order(b[i], b[j]);
        placements[i] += value / 40;
        placements[j] += value / 20;
        mean += value / 800;
      }
    }
    double variance = 0;
    for (std::size_t i = 0; i < 60; ++i)
      variance += std::pow(placements[i] - mean, 2) / (i < 20 ? 20 * 19 : 40 * 39);
    return std::pair(mean, std::sqrt(variance));
  };
  const Value pair = first_pair(study);
  const auto [difference, error] = by_pairs(1);
  CHECK(pair.at("test").text() == "delong");
  CHECK(pair.at("p").number() == Approx(std::erfc(std::abs(difference) / error / std::sqrt(2))));
  CHECK(pair.at("low").number() == Approx(difference - 1.959964 * error));
  const auto [area, area_error] = by_pairs(0);
  CHECK(comparison_of(study).at("scores").list()[0].at("low").number() ==
        Approx(area - 1.959964 * area_error));
}

TEST_CASE("with few rows of a class, DeLong's statistic is referred to Student's distribution") {
  StoredStudy study({"a", "b"}, "roc_auc", {.needs_scores = true, .ranks_rows = true});
  study.add_dataset("d", StoredStudy::Scheme::holdout, 1);
  add_scored_rows(study, 0, {0, 0, 1, 0, 1, 1}, {1, 2, 3, 4, 5, 6});
  add_scored_rows(study, 1, {0, 0, 1, 0, 1, 1}, std::vector<double>(6));
  // The AUC is 8/9 with a variance of 2/81. The normal distribution would give p = 0.013.
  const double t = 3.5 / std::sqrt(2);
  CHECK(first_pair(study).at("p").number() == Approx(1 - t / std::sqrt(2 + t * t)));
}

TEST_CASE("DeLong's interval holds beyond 2^31 pairs") {
  StoredStudy study({"a", "b"}, "roc_auc", {.needs_scores = true, .ranks_rows = true});
  study.add_dataset("d", StoredStudy::Scheme::holdout, 1);
  std::vector<ClassId> truth(100'000);
  std::vector<double> scores(truth.size());
  for (std::size_t row = 0; row < truth.size(); ++row) {
    truth[row] = static_cast<ClassId>(row % 2);
    scores[row] = std::floor(static_cast<double>(row) / 2);
  }
  add_scored_rows(study, 0, truth, scores);
  add_scored_rows(study, 1, truth, std::vector<double>(truth.size()));
  // Each side's placements are uniform, with a variance of 1/12.
  CHECK(first_pair(study).at("high").number() ==
        Approx(1.959964 * std::sqrt(2 / 12.0 / 50'000)).epsilon(1e-4));
}

TEST_CASE("the bootstrap finds a mean's standard error, from rows or from whole groups") {
  const bool grouped = GENERATE(false, true);
  StoredStudy study({"a", "b"}, "sensitivity");
  PlannedDataset& data = study.add_dataset("d", StoredStudy::Scheme::holdout, 1);
  std::vector<std::uint32_t> groups;
  for (std::uint32_t row = 0; grouped && row < 200; ++row) groups.push_back(row / 4);
  for (int group = 0; grouped && group < 50; ++group) data.groups.push_back(std::to_string(group));
  study.add_rows(0, std::string(200, '1'), groups);
  study.add_rows(1, std::string(40, '0') + std::string(160, '1'), groups);
  const Value pair = first_pair(study);
  CHECK(pair.at("test").text() == "bootstrap");
  CHECK(pair.at("difference").number() == Approx(0.2));
  CHECK(pair.at("high").number() - 0.2 == Approx(2 * std::sqrt(0.16 / (grouped ? 49 : 199))).epsilon(0.07));
  CHECK(first_pair(study) == pair);
}

TEST_CASE("a reference is paired with each other method, and corrected only for those pairs") {
  StoredStudy study({"best", "middle", "new"});
  study.add_dataset("d", StoredStudy::Scheme::holdout, 1);
  study.add_rows(0, "1111111111");
  study.add_rows(1, "1111111100");
  study.add_rows(2, "0000000000");
  const Value::List pairs = comparison_of(study, {"--reference", "new"}).at("pairs").list();
  REQUIRE(pairs.size() == 2);
  CHECK(pairs[0].at("p_holm").number() == Approx(2 * 2 / 1024.0));
  CHECK_THAT(study.cleave({"compare", "--reference", "new", "--methods", "best"}).out,
             Contains("new scores 0.000 in accuracy. It is significantly worse than best (McNemar"));
  CHECK_THAT(study.cleave({"compare", "--reference", "neww"}).err, Contains("did you mean 'new'?"));
}

TEST_CASE("among very many methods only the best one's pairs are tested, and corrected for all") {
  std::vector<std::string> names;
  names.reserve(201);
  for (int method = 0; method < 201; ++method) names.push_back('m' + std::to_string(method));
  StoredStudy study(names);
  study.add_dataset("d", StoredStudy::Scheme::holdout, 1);
  for (std::size_t method = 0; method < names.size(); ++method)
    study.add_rows(method, std::string(16, method == 0 ? '1' : '0'));
  CHECK_THAT(study.cleave({"compare"}).out,
             Contains("m0 m200 1.000 16 0 <0.001 0.613") && Contains("Bonferroni") && !Contains("m1 m2 "));
}

TEST_CASE("more pairs than the limit are refused, and those of a reference are not") {
  const Scratch folder;
  folder.write("e.yaml",
               "datasets: {d: {synthetic: {rows: 20}}}\nvalidation: holdout\nmetrics: [accuracy]\nmethods: "
               "{base: majority, "
               "m: {mse: {ridge: {grid: {from: 0.001, to: 1000, count: 4500}}}}}\n");
  REQUIRE(folder.cleave({"run", "e.yaml"}).status == 0);
  CHECK_THAT(folder.cleave({"compare", "--format", "csv"}).err,
             Contains("10127250 pairs") && Contains("--reference"));
  const std::string out = folder.cleave({"compare", "--format", "csv", "--reference", "base"}).out;
  CHECK(std::count(out.begin(), out.end(), '\n') == 4501);
}

}  // namespace
}  // namespace cleave::testing
