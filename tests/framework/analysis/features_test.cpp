#include "analysis/features.hpp"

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

}  // namespace
}  // namespace cleave::testing
