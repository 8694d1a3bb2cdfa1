// The expected numbers are SciPy's.

#include "analysis/inference/statistics.hpp"

#include <cleave/random.hpp>

#include <catch2/catch.hpp>

#include <cmath>
#include <numeric>

namespace cleave {
namespace {

using Numbers = std::vector<double>;

Approx precisely(double value) { return Approx(value).epsilon(1e-9); }

double wilcoxon_p(const Numbers& differences) { return sign_flip_p(signed_ranks(differences)); }

TEST_CASE("Student's distribution gives p, an interval and the three probabilities") {
  const auto [mean, sd] = spread_of(Numbers{0.02, 0.05, -0.01, 0.03, 0, 0.04, 0.06, 0.01, 0.02, 0.03});
  const double error = sd * std::sqrt(0.1 + 1.0 / 9);
  const Student student(9);
  CHECK(mean == precisely(0.025));
  for (const double estimate : {mean, -mean})
    CHECK(student.p(estimate, error) == precisely(0.03364765706113097));
  CHECK(student.interval(mean, error).low == precisely(0.0024133651830257202));
  CHECK(student.interval(mean, error).high == precisely(0.047586634816974276));
  const RopeProbabilities chances = student.probabilities(mean, error, 0.01);
  CHECK(chances.below == precisely(0.0033332572960701363));
  CHECK(chances.within == precisely(0.0802975119846538));
  CHECK(chances.above == precisely(0.9163692307192761));
  CHECK(student.probabilities(-mean, error, 0.01).below == precisely(chances.above));
  CHECK(Student(HUGE_VAL).critical() == precisely(normal_critical));
}

TEST_CASE("scores that are equal, or equal but for rounding, are no evidence") {
  CHECK(differences_of(Numbers(5, 0.1 + 0.2), Numbers(5, 0.3)) == Numbers(5));
  CHECK(spread_of(Numbers{0.1 + 0.2, 0.3}).sd == 0);
  CHECK(mcnemar_p(0, 0) == 1);
  CHECK(wilcoxon_p(Numbers(6)) == 1);
  const std::vector<Numbers> scores = {{0.1 + 0.2, 0.3, 0.3}, {1, 1, 1}};
  CHECK(friedman_test(scores, true).p == 1);
  CHECK(friedman_test(scores, true).mean_ranks == Numbers{2, 2, 2});
}

TEST_CASE("Holm's correction keeps the order and never exceeds 1") {
  CHECK_THAT(holm(Numbers{0.04, 0.01, 0.03, 0.6, 0.7}),
             Catch::Matchers::Approx(Numbers{0.12, 0.05, 0.12, 1, 1}));
}

TEST_CASE("McNemar's test and Wilson's interval") {
  CHECK(mcnemar_p(12, 3) == precisely(0.03515625));
  CHECK(mcnemar_p(4900, 5100) == precisely(0.04658552770494645));
  CHECK(mcnemar_p(7, 7) == 1);
  CHECK(wilson_interval(0.9, 50).low == precisely(0.7863976856252034));
  CHECK(wilson_interval(0.9, 50).high == precisely(0.9565242350681095));
}

TEST_CASE("the sign-flip test counts what trying every sign would") {
  CHECK(sign_flip_p(Numbers{3, -1, 4, 0, 2, 5, -2, 1, 6}) == precisely(0.0859375));
  Random random(5);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<std::int64_t> gains(1 + random.below(9));
    for (auto& gain : gains) gain = static_cast<std::int64_t>(random.below(12)) - 4;
    const std::int64_t observed = std::abs(std::accumulate(gains.begin(), gains.end(), std::int64_t{0}));
    const unsigned patterns = 1U << gains.size();
    double as_far = 0;
    for (unsigned signs = 0; signs < patterns; ++signs) {
      std::int64_t sum = 0;
      for (std::size_t i = 0; i < gains.size(); ++i) sum += (signs >> i & 1U) != 0 ? gains[i] : -gains[i];
      if (std::abs(sum) >= observed) ++as_far;
    }
    Numbers numbers(gains.begin(), gains.end());
    CHECK(sign_flip_p(numbers) == precisely(as_far / patterns));
    for (double& number : numbers) number *= 0.37;
    CHECK(sign_flip_p(numbers) == precisely(as_far / patterns));
  }
}

TEST_CASE("Wilcoxon's test is exact for few datasets, with ties too, and normal for many") {
  CHECK(wilcoxon_p(Numbers{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}) ==
        precisely(0.041259765625));
  CHECK(wilcoxon_p(Numbers{1, 1, -1, 2, 0, 3, 3, -2, 4, 5}) == precisely(0.0703125));
  Numbers many;
  for (int i = 0; i < 1000; ++i) many.push_back(i % 37 - 17);
  CHECK(wilcoxon_p(many) == precisely(0.0041735215015902116));
}

TEST_CASE("Friedman's test corrects for ties and follows the metric's direction") {
  const std::vector<Numbers> scores = {{0.9, 0.8, 0.8, 0.7},
                                       {0.85, 0.86, 0.7, 0.7},
                                       {0.6, 0.5, 0.55, 0.4},
                                       {0.99, 0.99, 0.99, 0.9},
                                       {0.7, 0.72, 0.65, 0.66}};
  const Friedman higher = friedman_test(scores, true);
  CHECK(higher.statistic == precisely(9.204545454545448));
  CHECK(higher.p == precisely(0.026691404617530005));
  CHECK_THAT(higher.mean_ranks, Catch::Matchers::Approx(Numbers{1.6, 1.9, 2.8, 3.7}));
  CHECK_THAT(friedman_test(scores, false).mean_ranks, Catch::Matchers::Approx(Numbers{3.4, 3.1, 2.2, 1.3}));
}

TEST_CASE("the critical difference is known for any number of methods") {
  CHECK(critical_difference(2, 4) == precisely(0.9799819922700269));
  CHECK(critical_difference(3, 5) == precisely(1.482286401285595));
  CHECK(critical_difference(10, 12) == precisely(3.910417559632103));
  CHECK(critical_difference(100, 30) == precisely(32.22880099916005));
}

}  // namespace
}  // namespace cleave
