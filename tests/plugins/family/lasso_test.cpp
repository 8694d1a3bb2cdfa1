#include "fitting.hpp"

#include <cleave/lasso.hpp>
#include <cleave/random.hpp>

#include <fmt/core.h>
#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

std::string penalised(const std::string& method, double c, double l1_ratio) {
  return fmt::format("{{{}: {{c: {}, l1_ratio: {}}}}}", method, c, l1_ratio);
}

arma::mat loss_slopes(const std::string& method, const Model& model, const Data& data) {
  const arma::mat scores = model.scores(data.rows);
  if (method == "linear_svm") return -2 * data.signs() % arma::clamp(1 - data.signs() % scores, 0, HUGE_VAL);
  arma::mat slopes = arma::exp(model.log_probabilities(scores));
  for (std::size_t i = 0; i < slopes.n_cols; ++i) slopes(data.labels[i], i) -= 1;
  return slopes.n_rows == 2 ? arma::mat(slopes.row(1)) : slopes;
}

// How far the worst weight is from the conditions for a minimum, as a share of the L1 penalty.
double optimality_gap(const Model& model, const Data& data, const arma::mat& slopes, double c,
                      double l1_ratio) {
  const arma::mat weights = coefficients(model, data.rows.n_rows).head_rows(data.rows.n_rows);
  const arma::mat centred = data.rows.each_col() - arma::mean(data.rows, 1);
  const arma::mat gradient = c * centred * slopes.t() + (1 - l1_ratio) * weights;
  double gap = c * arma::abs(arma::sum(slopes, 1)).max();
  for (std::size_t j = 0; j < weights.n_elem; ++j) {
    gap = std::max(gap, std::abs(weights[j]) < 1e-12
                            ? std::abs(gradient[j]) - l1_ratio
                            : std::abs(gradient[j] + std::copysign(l1_ratio, weights[j])));
  }
  return gap / l1_ratio;
}

Data with_a_copied_and_a_constant_feature() {
  Data data = blobs(120, 8, 2, 8);
  data.rows.row(1) = data.rows.row(0);
  data.rows.row(2).fill(7);
  return data;
}

}  // namespace

TEST_CASE("an L1 penalty reaches the minimum, judged on every feature") {
  const std::string method = GENERATE("logistic", "linear_svm");
  const auto [c, l1_ratio] = GENERATE(std::pair(0.05, 1.0), std::pair(5.0, 1.0), std::pair(0.5, 0.3));
  std::vector<Data> shapes{example("sonar"), blobs(4000, 5, 2, 1), blobs(30, 400, 2, 2),
                           with_a_copied_and_a_constant_feature()};
  if (method == "logistic")
    shapes.insert(shapes.end(), {example("iris"), blobs(2500, 6, 5, 3), blobs(40, 90, 4, 4)});
  for (const Data& data : shapes) {
    CAPTURE(method, c, l1_ratio, data.rows.n_rows, data.rows.n_cols);
    const ModelPtr model = fit(penalised(method, c, l1_ratio), data);
    CHECK(text(*model, "converged") == "yes");
    CHECK(optimality_gap(*model, data, loss_slopes(method, *model, data), c, l1_ratio) < 3e-3);
  }
}

TEST_CASE("an elastic net with too many weights for a Hessian reaches the minimum") {
  const Data data = blobs(24, 900, 3, 5);
  const ModelPtr model = fit(penalised("logistic", 1, 0.002), data);
  CHECK(number(*model, "features_used") > 700);
  CHECK(text(*model, "converged") == "yes");
  CHECK(optimality_gap(*model, data, loss_slopes("logistic", *model, data), 1, 0.002) < 3e-3);
}

TEST_CASE("the lasso on orthogonal features soft-thresholds their least squares weights") {
  const Data data{{{1, 1, -1, -1}, {1, -1, 1, -1}, {2, -2, -2, 2}}, {0, 1, 2, 3}};
  const Sample sample = data.sample();
  const auto design = solvers::Design::of_features(sample);
  // The targets are 5 + 3 x1 - 0.1 x2 - x3. With c = 1/2, weight j shrinks by 1 / |x_j|^2.
  const solvers::Loss loss = solvers::squared_loss(sample, 5 + data.rows.t() * arma::vec{3, -0.1, -1}, 0);
  const solvers::Solution solution = solvers::Lasso(design, loss).minimize(0.5, 1);
  CHECK(largest_gap(coefficients(*design.model(solution.weights), 3), arma::vec{2.75, 0, -0.9375, 5}) <
        1e-12);
  CHECK(solution.weights(1) == 0);
  CHECK(solution.features_used == 2U);
}

TEST_CASE("a path gives the models of separate fits, in the order asked") {
  const std::string method = GENERATE("logistic", "linear_svm");
  std::vector<std::unique_ptr<Classifier>> owned;
  std::vector<const Classifier*> settings;
  for (const double c : {1.0, 0.01, 30.0, 0.1, 0.3, 1.0}) {
    for (const double l1_ratio : {0.0, 1.0, 0.5})
      settings.push_back(owned.emplace_back(bare_classifier(penalised(method, c, l1_ratio))).get());
  }
  for (const Data& data :
       {blobs(1500, 6, 2, 1), blobs(25, 70, 2, 2), blobs(80, 5, method == "logistic" ? 4 : 2, 3)}) {
    const std::vector<ModelPtr> models = settings.front()->fit_each(data.sample(), settings);
    REQUIRE(models.size() == settings.size());
    for (std::size_t i = 0; i < models.size(); ++i) {
      CAPTURE(method, data.rows.n_rows, i);
      const ModelPtr alone = settings[i]->fit(data.sample());
      CHECK(largest_gap(coefficients(*models[i], data.rows.n_rows), coefficients(*alone, data.rows.n_rows)) <
            1e-4);
      CHECK(number(*models[i], "criterion") == Approx(number(*alone, "criterion")).epsilon(1e-8));
    }
  }
}

TEST_CASE("an automatic L1 path starts where the last feature leaves") {
  const std::string method = GENERATE("logistic", "linear_svm");
  const double l1_ratio = GENERATE(1.0, 0.4);
  const Data data = example("wdbc");
  const Value::List path = bare_classifier(penalised(method, 1, l1_ratio))->candidates("c", data.sample());
  REQUIRE(path.size() == solvers::most_penalties);
  CHECK(number(*fit(penalised(method, path[0].number(), l1_ratio), data), "features_used") == 0);
  CHECK(number(*fit(penalised(method, 1.02 * path[0].number(), l1_ratio), data), "features_used") > 0);
  for (std::size_t i = 1; i < path.size(); ++i) CHECK(path[i - 1].number() < path[i].number());
}

TEST_CASE("an automatic ridge path follows the features' unit") {
  const Data data = blobs(100, 4, 3, 1);
  const auto logistic = bare_classifier("logistic");
  const Value::List plain = logistic->candidates("c", data.sample());
  const Value::List scaled = logistic->candidates("c", Data{1000 * data.rows, data.labels}.sample());
  CHECK(scaled.front().number() == Approx(1e-6 * plain.front().number()).epsilon(0.01));
  CHECK(scaled.back().number() == Approx(1e-6 * plain.back().number()).epsilon(0.01));
}

TEST_CASE("the lasso scores at chance on wide noise") {
  Random random(1);
  const auto noise = [&random](std::size_t rows) {
    Data data = blobs(rows, 300, 2, 0);
    for (double& cell : data.rows) cell = random.normal();
    return data;
  };
  const Data training = noise(60);
  const ModelPtr model = fit(penalised(GENERATE("logistic", "linear_svm"), 10, 1), training);
  CHECK(accuracy(*model, training) == 1);
  CHECK(accuracy(*model, noise(1000)) == Approx(0.5).margin(0.05));
}

}  // namespace cleave::family
