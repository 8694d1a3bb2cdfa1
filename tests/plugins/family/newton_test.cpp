#include "fitting.hpp"

#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

// How far w + c X slopes' and the sum of the slopes are from 0, as a share of the terms that must cancel.
double stationarity(const Model& model, const Data& data, const arma::mat& slopes, double c) {
  const arma::mat weights = coefficients(model, data.rows.n_rows).head_rows(data.rows.n_rows);
  const arma::mat centred = data.rows.each_col() - arma::mean(data.rows, 1);
  const arma::mat gradient =
      arma::join_cols(weights + c * centred * slopes.t(), c * arma::sum(slopes, 1).t());
  const arma::mat sizes =
      c * arma::join_cols(arma::abs(centred), arma::ones(1, centred.n_cols)) * arma::abs(slopes).t();
  return largest_gap(gradient / sizes, 0 * sizes);
}

arma::mat hinge_slopes(const Model& model, const Data& data) {
  return -2 * data.signs() % arma::clamp(1 - data.signs() % model.scores(data.rows), 0, HUGE_VAL);
}

// Each of many classes overlaps only its neighbours.
Data ring_of_classes() {
  constexpr std::size_t classes = 120;
  Data data = blobs(8 * classes, 6, classes, 7);
  Random random(7);
  data.rows.imbue([&random] { return random.normal(); });
  for (std::size_t i = 0; i < data.labels.size(); ++i) {
    const double angle = 2 * arma::datum::pi * data.labels[i] / classes;
    data.rows.col(i).head(2) += 40 * arma::vec{std::cos(angle), std::sin(angle)};
  }
  return data;
}

// Unscaled, tall enough for a preconditioner from some of the rows, with many features, and wide.
std::vector<Data> two_class_shapes() {
  return {example("wdbc"), blobs(5000, 4, 2, 1), blobs(400, 150, 2, 2), blobs(30, 90, 2, 3)};
}

}  // namespace

TEST_CASE("linear_svm sorts out wide rows that crowd at the margin in a few steps") {
  Data noise = blobs(300, 1, 2, 1);
  Random random(1);
  noise.rows = arma::mat(520, 300).imbue([&random] { return random.normal(); });
  const ModelPtr model = fit("{linear_svm: {c: 20}}", noise);
  CHECK(number(*model, "iterations") <= 12);
  CHECK(stationarity(*model, noise, hinge_slopes(*model, noise), 20) < 1e-3);
}

TEST_CASE("logistic gives scikit-learn's weights and probabilities on iris") {
  const Data iris = example("iris");
  const ModelPtr model = fit("logistic", iris);
  const arma::mat wanted{{-0.42350992, 0.96735058, -2.51715238, -1.07933665, 9.84956805},
                         {0.53446151, -0.32158786, -0.20639207, -0.94429847, 2.23720563},
                         {-0.11095159, -0.64576272, 2.72354445, 2.02363511, -12.08677368}};
  CHECK(largest_gap(coefficients(*model, 4).t(), wanted) < 1e-4);
  const arma::mat probabilities = arma::exp(model->log_probabilities(model->scores(iris.rows.col(70))));
  CHECK(largest_gap(probabilities, arma::vec{0.00230983, 0.44008098, 0.55760918}) < 1e-5);
}

TEST_CASE("logistic reaches the minimum on data of every shape") {
  std::vector<Data> shapes = two_class_shapes();
  shapes.insert(shapes.end(), {example("vehicle"), example("wine"), blobs(3000, 9, 7, 4),
                               blobs(40, 100, 4, 5), ring_of_classes(),
                               blobs(11000, 100, 3, 6)});  // the last takes its steps in single precision
  for (const Data& data : shapes) {
    CAPTURE(data.rows.n_rows, data.rows.n_cols);
    const ModelPtr model = fit("{logistic: {c: 3}}", data);
    arma::mat slopes = arma::exp(model->log_probabilities(model->scores(data.rows)));
    for (std::size_t i = 0; i < slopes.n_cols; ++i) slopes(data.labels[i], i) -= 1;
    if (slopes.n_rows == 2) slopes.shed_row(0);
    CHECK(text(*model, "converged") == "yes");
    CHECK(stationarity(*model, data, slopes, 3) < 1e-4);
  }
}

TEST_CASE("linear_svm reaches the minimum on data of every shape") {
  const double c = GENERATE(0.01, 100.0);
  for (const Data& data : two_class_shapes()) {
    CAPTURE(c, data.rows.n_rows);
    const ModelPtr model = fit("{linear_svm: {c: " + std::to_string(c) + "}}", data);
    CHECK(text(*model, "converged") == "yes");
    CHECK(stationarity(*model, data, hinge_slopes(*model, data), c) < 1e-3);
  }
}

TEST_CASE("linear_svm on two points has the closed form") {
  // w^2 / 2 + 2 (1 - w)^2 is least at w = 0.8, where it is 0.4.
  const ModelPtr model = fit("linear_svm", {arma::rowvec{-1, 1}, {0, 1}});
  CHECK(largest_gap(coefficients(*model, 1), arma::vec{0.8, 0}) < 1e-9);
  CHECK(number(*model, "criterion") == Approx(0.4));
  CHECK(number(*model, "support_vectors") == 2);
}

TEST_CASE("XOR is separable only after a polynomial of degree 2") {
  const std::string method = GENERATE("min_errors", "ho_kashyap");
  const ModelPtr linear = fit(method, exclusive_or());
  CHECK(text(*linear, "separability") == "not separable");
  CHECK_THAT(text(*linear, "attention"), Catch::Contains("not linearly separable"));
  const ModelPtr quadratic = fit("[polynomial, " + method + "]", exclusive_or());
  CHECK(text(*quadratic, "separability") == "separable");
  CHECK(accuracy(*quadratic, exclusive_or()) == 1);
}

TEST_CASE("setosa alone is separable from the other irises") {
  const auto models =
      bare_classifier(GENERATE("min_errors", "ho_kashyap"))->fit_against_rest(example("iris").sample());
  CHECK(text(*models[0], "separability") == "separable");
  CHECK(text(*models[0], "attention") == "1 against the rest is linearly separable");
  CHECK(text(*models[1], "separability") == "not separable");
  CHECK(text(*models[2], "separability") == "not separable");
}

// A linear program confirms that both are separable.
TEST_CASE("min_errors separates classes whose margin is thin") {
  const Data data = example(GENERATE("wdbc", "sonar"));
  const ModelPtr model = fit("min_errors", data);
  CHECK(text(*model, "separability") == "separable");
  CHECK(number(*model, "criterion") < 1e-9);
  CHECK(accuracy(*model, data) == 1);
}

TEST_CASE("min_errors finds the minimum for overlapping classes, whatever the units") {
  const Data data = blobs(300, 3, 2, 6);
  const ModelPtr model = fit("min_errors", data);
  CHECK(arma::norm(data.rows * hinge_slopes(*model, data).t()) < 1e-6);
  CHECK(text(*model, "separability") == "not separable");
  const Data rescaled{data.rows.each_col() % arma::vec{1e-8, 1, 1e8}, data.labels};
  CHECK(largest_gap(fit("min_errors", rescaled)->scores(rescaled.rows), model->scores(data.rows)) < 1e-8);
}

TEST_CASE("ho_kashyap starts from least squares") {
  const Data data = blobs(80, 4, 2, 7);
  const ModelPtr model = fit("{ho_kashyap: {iterations: 1}}", data);
  CHECK(largest_gap(coefficients(*model, 4), coefficients(*fit("mse", data), 4)) < 1e-10);
}

TEST_CASE("too few iterations give no verdict") {
  const ModelPtr model =
      fit(GENERATE("{min_errors: {iterations: 2}}", "{ho_kashyap: {iterations: 2}}"), example("sonar"));
  CHECK(text(*model, "separability") == "undecided");
  CHECK(text(*model, "converged") == "no");
}

}  // namespace cleave::family
