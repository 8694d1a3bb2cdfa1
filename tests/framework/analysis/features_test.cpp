#include "analysis/features.hpp"

#include "framework/analysis/stored_study.hpp"

#include <cleave/random.hpp>

#include <catch2/catch.hpp>

#include <cmath>

namespace cleave::testing {
namespace {

TEST_CASE("a weight's mean and spread count the folds that left it out") {
  FeatureTally tally(5);
  tally.add(std::vector<FoldWeights>{{1, 1, {0, 2}, {1, -6}}, {2, 1, {0, 3}, {2, 0.3}}});
  tally.add(std::vector<FoldWeights>{{1, 1, {0, 2}, {3, -3}}});
  const FeatureRanking ranking = tally.ranking();
  REQUIRE(ranking.weights.size() == 3);
  CHECK(ranking.weights[0].feature == 2);
  CHECK(ranking.weights[0].weight == Approx(-3));
  CHECK(ranking.weights[0].sd == Approx(3));
  CHECK(ranking.weights[0].selected == Approx(2.0 / 3));
  CHECK(ranking.weights[1].sd == Approx(1));
  CHECK(ranking.scale_ratio == Approx(std::sqrt(37.0 / 18)));
  // Two features have a variance of 1/3, against 2/5 * 3/5 for each of the five by chance.
  CHECK(ranking.stability == Approx(1 - (2.0 / 3) / 1.2));
}

TEST_CASE("stability is 1 for one selection, about 0 for random ones, and undefined without any") {
  FeatureTally same(40);
  FeatureTally drawn(40);
  FeatureTally dense(1);
  Random random(1);
  for (int fold = 0; fold < 200; ++fold) {
    same.add(std::vector<FoldWeights>{{1, 0, {1, 4}, {1, 1}}, {1, 1, {4}, {-1}}});
    drawn.add(std::vector<FoldWeights>{{1, 1, {static_cast<std::uint32_t>(random.below(40))}, {1}}});
    dense.add(std::vector<FoldWeights>{{1, 1, {0}, {1}}});
  }
  CHECK(same.ranking().stability == Approx(1));
  CHECK(same.ranking().used == 2);
  CHECK(std::abs(drawn.ranking().stability) < 0.02);
  CHECK(std::isnan(dense.ranking().stability));
}

TEST_CASE("the stored weights and paths reach the command and the report") {
  using Catch::Contains;
  StoredStudy study({"lasso", "tree"});
  PlannedDataset& data = study.add_dataset("d", StoredStudy::Scheme::kfold, 2);
  study.add_folds(1, {0.5, 0.6});
  study.add_folds(0, {0.8, 0.9});
  SECTION("if they were kept") {
    study.plan.keeps_weights = true;
    data.feature_names = {"small", "unused", "=large"};
    data.series[0].tuned_for = "accuracy";
    study.result(1).weights = {{1, 1, {0, 2}, {1, -3}}};
    study.result(0).weights = {{2, 1, {2}, {-5}}};
    for (const std::uint32_t fold : {1, 2}) {
      study.result(2 - fold).path = {{fold, 1, 0.01, 0.5, 0}, {fold, 2, 1, 0.8, 2}};
      study.result(2 - fold).diagnostics = {{fold, {"tuned.c", 1.0}}};
    }
    CHECK_THAT(study.cleave({"features"}).out,
               Contains("=large yes -4.000 ± 1.414 1.00 small yes 0.500 ± 0.707 0.50 ") &&
                   !Contains("unused") && Contains("Stability is 0.33") &&
                   Contains("No weights are stored for tree"));
    CHECK_THAT(study.cleave({"features", "--top", "1", "--format", "csv"}).out,
               Contains("d,lasso,'=large,yes,-4,") && !Contains("small"));
    CHECK(study.cleave({"features", "--methods", "tree"}).status == 2);
    REQUIRE(study.cleave({"report", "--figures", "f", "--figure-kinds", "features,path"}).status == 0);
    CHECK_THAT(study.scratch.read("f/d-features-lasso.svg"), Contains("small (50%)"));
    CHECK_THAT(study.scratch.read("f/d-path-features-lasso.svg"), Contains("number of features"));
  }
  SECTION("or it says how to keep them") {
    CHECK_THAT(study.cleave({"features"}).err, Contains("keep_weights: true"));
  }
}

}  // namespace
}  // namespace cleave::testing
