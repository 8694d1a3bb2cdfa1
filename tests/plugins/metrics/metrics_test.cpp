#include "registry/registry.hpp"

#include <cleave/metric.hpp>

#include <catch2/catch.hpp>

#include <cmath>

namespace cleave {
namespace {

using Classes = std::vector<ClassId>;

std::optional<double> measured(const char* name, const Outcomes& outcomes) {
  static const Registry registry = Registry::standard();
  return registry.at(name).create<Metric>()->measure(outcomes);
}

TEST_CASE("the metrics give scikit-learn's values, with a rejected row as an error") {
  const Classes truth{0, 0, 0, 0, 1, 1, 1, 2, 2, 2};
  const Classes predicted{0, 0, 1, no_class, 1, 1, 0, 2, 0, 2};
  std::vector<double> probabilities{0.7, 0.2, 0.1, 0.5, 0.25, 0.25, 0.2,  0.6, 0.2, 0.4,
                                    0.4, 0.2, 0.1, 0.8, 0.1,  0.2,  0.6,  0.2, 0.5, 0.3,
                                    0.2, 0.1, 0.1, 0.8, 0.5,  0.25, 0.25, 0.3, 0.1, 0.6};
  for (double& value : probabilities) value = std::log(value);
  const Outcomes outcomes(3, truth, predicted, probabilities, true);
  CHECK(measured("accuracy", outcomes).value() == Approx(0.600000000));
  CHECK(measured("balanced_accuracy", outcomes).value() == Approx(0.611111111));
  CHECK(measured("macro_precision", outcomes).value() == Approx(0.722222222));
  CHECK(measured("macro_f1", outcomes).value() == Approx(0.655555556));
  CHECK(measured("mcc", outcomes).value() == Approx(0.426655168));
  CHECK(measured("kappa", outcomes).value() == Approx(0.420289855));
  CHECK(measured("log_loss", outcomes).value() == Approx(0.763375628));
  CHECK(measured("brier", outcomes).value() == Approx(0.439000000));
  CHECK(measured("reject_rate", outcomes).value() == Approx(0.1));
  CHECK(measured("accepted_accuracy", outcomes).value() == Approx(6.0 / 9));

  const std::vector<double> tied_scores{3, 1, 0, 2, 2, 1, 1, 3, 1, 2, 2, 0, 0, 4, 0,
                                        1, 3, 1, 2, 1, 1, 0, 0, 4, 2, 1, 1, 1, 0, 3};
  CHECK(measured("roc_auc", {3, truth, predicted, tied_scores}).value() == Approx(0.827380952));
}

TEST_CASE("the two-class metrics are of the second class") {
  const Classes truth{1, 1, 1, 1, 0, 0, 0, 0, 0};
  const Classes predicted{1, 1, 1, 0, 1, 1, 0, 0, no_class};
  const Outcomes outcomes(2, truth, predicted);
  CHECK(measured("sensitivity", outcomes) == 0.75);
  CHECK(measured("specificity", outcomes) == 0.4);
  CHECK(measured("precision", outcomes) == 0.6);
  CHECK(measured("f1", outcomes) == 2.0 / 3);
}

TEST_CASE("average precision takes tied scores as one step") {
  const Classes truth{1, 0, 1, 1, 0, 0, 0, 0};
  const auto with_scores = [&](const std::vector<double>& values) {
    std::vector<double> scores;
    for (const double g : values) scores.insert(scores.end(), {-g, g});
    return measured("average_precision", {2, truth, truth, scores}).value();
  };
  CHECK(with_scores({5, 4, 3, 2, 2, 1, 1, 0}) == Approx((1 + 2.0 / 3 + 3.0 / 5) / 3));
  CHECK(with_scores(std::vector(8, 0.0)) == Approx(3.0 / 8));
}

TEST_CASE("ranking metrics never compare the scores of two folds") {
  static const Registry registry = Registry::standard();
  const auto pooled = [](const char* name, const std::vector<Outcomes>& folds) {
    return registry.at(name).create<Metric>()->pool(folds);
  };
  const Classes two{0, 1};
  const Classes four{0, 1, 1, 0};
  const Classes alike{1, 1};
  const std::vector<double> right{0, 100, 0, 101};
  const std::vector<double> wrong{0, 4, 0, 2, 0, 1, 0, 3};
  const std::vector<Outcomes> folds{{2, two, two, right}, {2, four, four, wrong}, {2, alike, alike, right}};
  CHECK(pooled("roc_auc", folds).value() == Approx(1.0 / 5));
  CHECK(pooled("average_precision", folds).value() == Approx((1 + 1.0 / 3 + 2.0 / 4) / 3));
  CHECK_FALSE(pooled("roc_auc", {folds[2], folds[2]}).has_value());
  CHECK_FALSE(pooled("average_precision", {folds[2], folds[2]}).has_value());
}

TEST_CASE("cost prices each truth and prediction, and a rejection as the dearest mistake") {
  const Classes truth{0, 0, 1, 1, 1};
  const Classes predicted{0, 1, 0, 1, no_class};
  const std::vector<double> costs{0, 1, 10, 0};
  CHECK(measured("cost", {2, truth, predicted, {}, false, {}, costs}).value() == Approx(21.0 / 5));
  CHECK(measured("cost", {2, truth, predicted}).value() == Approx(3.0 / 5));
}

TEST_CASE("AUC tells apart rows whose probabilities both round to 1") {
  const Classes truth{0, 1};
  const std::vector<double> log_probabilities{-800, 0, -900, 0};
  CHECK(measured("roc_auc", {2, truth, Classes{1, 1}, log_probabilities, true}) == 1);
  CHECK(measured("log_loss", {2, truth, Classes{1, 1}, log_probabilities, true}) == 400);
}

TEST_CASE("an undefined metric is nothing, never 0") {
  const Classes first_only{0, 0};
  const std::vector<double> scores{1, -1, 2, -2};
  const Outcomes outcomes(2, first_only, first_only, scores);
  for (const char* name : {"balanced_accuracy", "macro_precision", "macro_f1", "mcc", "kappa", "sensitivity",
                           "precision", "f1", "roc_auc", "log_loss", "brier"}) {
    CAPTURE(name);
    CHECK_FALSE(measured(name, outcomes).has_value());
  }
  CHECK(measured("accuracy", outcomes) == 1);
}

}  // namespace
}  // namespace cleave
