#include "fitting.hpp"

#include <cleave/errors.hpp>
#include <cleave/padded_rows.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

Data unit_square() { return {{{0, 0, 1, 1}, {0, 1, 0, 1}}, {0, 0, 1, 1}}; }

arma::mat with_ones(const arma::mat& rows) { return arma::join_cols(rows, arma::ones(1, rows.n_cols)); }

struct PlainPerceptron {
  arma::vec last;
  arma::vec average;
  arma::uword fewest_errors;
};

// The definition, one row at a time. The data must keep it from converging.
PlainPerceptron plain_perceptron(const Data& data, double rate, double margin, int epochs, bool batch) {
  const arma::mat y = with_ones(data.rows).eval().each_row() % data.signs();
  PlainPerceptron result{arma::zeros(y.n_rows), arma::zeros(y.n_rows), y.n_cols};
  for (int epoch = 0; epoch < epochs; ++epoch) {
    const arma::vec before = result.last;
    for (std::size_t i = 0; i < y.n_cols; ++i) {
      if (arma::dot(batch ? before : result.last, y.col(i)) <= margin) result.last += rate * y.col(i);
      if (!batch) result.average += result.last / (epochs * static_cast<double>(y.n_cols));
    }
    if (batch) result.average += result.last / epochs;
    result.fewest_errors = std::min(result.fewest_errors, arma::accu(result.last.t() * y <= 0));
  }
  return result;
}

}  // namespace

TEST_CASE("the perceptron solves the textbook's square") {
  const ModelPtr model = fit("{perceptron: {shuffle: false}}", unit_square());
  CHECK(largest_gap(coefficients(*model, 2), arma::vec{2, 0, -1}) == 0);
  CHECK(text(*model, "converged") == "yes");
  const ModelPtr started = fit("{perceptron: {shuffle: false, initial: [-1, -1, -1]}}", unit_square());
  CHECK(largest_gap(coefficients(*started, 2), arma::vec{3, 0, -1}) == 0);
  CHECK_THROWS_AS(chain("{perceptron: {initial: [1, 2]}}")->check(unit_square().shape()), Infeasible);
}

TEST_CASE("the linear machine solves the textbook's three points") {
  const ModelPtr model = fit("{linear_machine: {shuffle: false}}", {{{0, 1, -1}, {0, 1, 1}}, {0, 1, 2}});
  CHECK(largest_gap(coefficients(*model, 2).t(), {{0, -2, 0}, {2, 0, -2}, {-2, 0, -2}}) == 0);
  CHECK(number(*model, "corrections") == 4);
}

TEST_CASE("every mode and keep of the perceptron follows the definition") {
  const bool batch = GENERATE(false, true);
  Data data = blobs(203, GENERATE(3, 8, 13), 2, 5);
  for (std::size_t i = 0; i < data.labels.size(); i += 7) data.labels[i] = 1 - data.labels[i];
  const PlainPerceptron plain = plain_perceptron(data, 0.5, 2, 6, batch);
  const auto kept = [&](const std::string& keep) {
    return fit("{perceptron: {shuffle: false, rate: 0.5, margin: 2, epochs: 6, keep: " + keep +
                   (batch ? ", mode: batch}}" : "}}"),
               data);
  };
  CHECK(largest_gap(coefficients(*kept("last"), data.rows.n_rows), plain.last) < 1e-9);
  CHECK(largest_gap(coefficients(*kept("average"), data.rows.n_rows), plain.average) < 1e-9);
  CHECK(largest_gap(coefficients(*kept("auto"), data.rows.n_rows), plain.average) < 1e-9);
  CHECK(203 * (1 - accuracy(*kept("pocket"), data)) == Approx(plain.fewest_errors));
  CHECK_THAT(text(*kept("auto"), "attention"), Catch::Contains("not separated"));
}

TEST_CASE("the batch perceptron stops when its step vanishes") {
  const ModelPtr model = fit("{perceptron: {mode: batch}}", exclusive_or());
  CHECK(number(*model, "iterations") == 1);
  CHECK_THAT(text(*model, "attention"), Catch::Contains("vanished"));
}

TEST_CASE("fitting all classes at once gives exactly the separate fits") {
  const std::string method =
      GENERATE("perceptron", "{perceptron: {keep: pocket}}", "{perceptron: {mode: batch, keep: average}}");
  const Data iris = example("iris");
  const auto classifier = bare_classifier(method);
  const std::vector<ModelPtr> together = classifier->fit_against_rest(iris.sample(9));
  for (ClassId k = 0; k < 3; ++k) {
    const ModelPtr alone = classifier->fit(iris.sample(9).against_rest(k));
    CHECK(largest_gap(coefficients(*together.at(k), 4), coefficients(*alone, 4)) == 0);
    CHECK(together.at(k)->diagnostics() == alone->diagnostics());
  }
}

TEST_CASE("the linear machine follows the definition on many classes") {
  const Data data = blobs(150, 11, 7, 2);
  const arma::mat x = with_ones(data.rows);
  arma::mat w(12, 7);
  for (std::size_t step = 0; step < 3 * x.n_cols; ++step) {
    const arma::vec row = x.col(step % x.n_cols);
    const auto own = static_cast<std::size_t>(data.labels[step % x.n_cols]);
    const arma::vec g = w.t() * row;
    arma::vec amounts = -arma::conv_to<arma::vec>::from(g + 0.5 >= g(own));
    amounts(own) = arma::accu(amounts) < -1 ? 1 : 0;
    w += row * amounts.t();
  }
  const ModelPtr model = fit("{linear_machine: {shuffle: false, margin: 0.5, epochs: 3, keep: last}}", data);
  CHECK(largest_gap(coefficients(*model, 11), w) < 1e-9);
}

TEST_CASE("rows gathered from a large sample end in zeros") {
  const Data data = blobs(20, GENERATE(5, 8, 11), 2, 1);
  const std::vector<std::uint32_t> positions{17, 3, 9};
  PaddedRows rows(4, data.rows.n_rows);
  rows.gather(data.sample(), positions);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const arma::vec wanted = arma::resize(data.rows.col(positions[i]), rows.stride(), 1);
    CHECK(largest_gap(arma::vec(rows[i], rows.stride()), wanted) == 0);
  }
}

TEST_CASE("the shuffle depends on the seed") {
  const Data data = blobs(100, 3, 2, 1);
  const auto weights = [&](std::uint64_t seed) {
    return coefficients(*chain("perceptron")->fit(data.sample(seed)), 3);
  };
  CHECK(largest_gap(weights(1), weights(1)) == 0);
  CHECK(largest_gap(weights(1), weights(2)) > 0);
}

TEST_CASE("widrow_hoff follows the definition under each schedule") {
  const std::string schedule = GENERATE("constant", "inverse_step", "inverse_epoch");
  const Data data = blobs(50, 5, 2, 3);
  const arma::mat x = with_ones(data.rows);
  const arma::rowvec t = data.signs();
  arma::vec w(6);
  for (int step = 0; step < 100; ++step) {
    const int divisor = schedule == "constant" ? 1 : 1 + (schedule == "inverse_step" ? step : step / 50);
    w += 0.01 / divisor * (t(step % 50) - arma::dot(w, x.col(step % 50))) * x.col(step % 50);
  }
  const ModelPtr model =
      fit("{widrow_hoff: {rate: 0.01, shuffle: false, epochs: 2, schedule: " + schedule + "}}", data);
  CHECK(largest_gap(coefficients(*model, 5), w) < 1e-12);
}

TEST_CASE("widrow_hoff's defaults come within a point of mse on any scale") {
  Data wdbc = example("wdbc");
  const double wanted = accuracy(*fit("[standardize, mse]", wdbc), wdbc);
  CHECK(accuracy(*fit("[standardize, widrow_hoff]", wdbc), wdbc) == Approx(wanted).margin(0.01));
  wdbc.rows = wdbc.rows * GENERATE(1e-9, 1.0, 1e9) + 1e-3;
  const ModelPtr model = fit("widrow_hoff", wdbc);
  CHECK(accuracy(*model, wdbc) == Approx(wanted).margin(0.01));
  CHECK(text(*model, "converged") == "yes");
}

TEST_CASE("divergence is a failure") {
  CHECK_THROWS_WITH(fit("{widrow_hoff: {rate: 1}}", example("wdbc")), Catch::Contains("diverged"));
  CHECK_THROWS_WITH(fit("{perceptron: {rate: 1e308}}", example("wdbc")), Catch::Contains("diverged"));
}

}  // namespace cleave::family
