#include "fitting.hpp"

#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

// When something started and ended, in ticks since 1970. Only how long it took tells the classes apart.
Data starts_and_ends(double spread) {
  Random random(1);
  Data data = blobs(300, 2, 2, 1);
  for (std::size_t i = 0; i < 300; ++i) {
    data.rows(0, i) = std::round(spread * (5 + random.uniform()));
    data.rows(1, i) = data.rows(0, i) + static_cast<double>(10 + random.below(30)) + 60 * data.labels[i];
  }
  return data;
}

// The first feature separates the classes. Row 5, of the second class, has a code in place of some values.
Data with_sentinel(double code, std::size_t coded_features) {
  Data data = blobs(200, 4, 2, 2);
  data.rows.row(0) = data.signs() % (0.5 + arma::abs(data.rows.row(0)));
  data.rows.col(5).head(coded_features).fill(code);
  return data;
}

}  // namespace

TEST_CASE("the solvers keep the difference between nearly equal features") {
  const std::string method = GENERATE("ho_kashyap", "min_errors", "logistic", "linear_svm");
  Data data = starts_and_ends(GENERATE(3e8, 3e11));
  if (GENERATE(false, true)) data.rows = arma::join_cols(data.rows, data.rows.row(0), arma::ones(1, 300));
  CAPTURE(method, data.rows.n_rows, data.rows(0, 0));
  const ModelPtr model = fit(method, data);
  CHECK(accuracy(*model, data) == 1);
  CHECK(text(*model, "converged") == "yes");
  CHECK(text(*model, "separability") != "not separable");
}

TEST_CASE("the lasso keeps the difference between times in seconds") {
  const Data data = starts_and_ends(3e8);
  CHECK(accuracy(*fit(GENERATE("{logistic: {l1_ratio: 1}}", "{linear_svm: {l1_ratio: 1}}"), data), data) ==
        1);
}

TEST_CASE("whitening leaves the penalty on the features' own weights") {
  // The same rows with their axes turned by 45 degrees, which need no whitening. A copy halves a weight.
  const Data data = starts_and_ends(3e8);
  const arma::rowvec sum = data.rows.row(0) + data.rows.row(1);
  const arma::rowvec difference = data.rows.row(0) - data.rows.row(1);
  const Data turned{arma::join_cols(sum, difference) / std::sqrt(2.0), data.labels};
  const Data doubled{arma::join_cols(data.rows, data.rows), data.labels};
  const arma::mat wanted = fit("{logistic: {c: 0.002}}", turned)->scores(turned.rows);
  CHECK(largest_gap(fit("{logistic: {c: 0.002}}", data)->scores(data.rows), wanted) < 1e-5);
  CHECK(largest_gap(fit("{logistic: {c: 0.001}}", doubled)->scores(doubled.rows), wanted) < 1e-5);
}

TEST_CASE("one row of sentinels spoils no other for the solvers") {
  const std::string method = GENERATE("min_errors", "logistic", "linear_svm", "{logistic: {l1_ratio: 1}}",
                                      "{linear_svm: {l1_ratio: 1}}");
  const double code = GENERATE(99999999.0, 1e12);
  const std::size_t coded = GENERATE(1, 4);
  CAPTURE(method, code, coded);
  const Data data = with_sentinel(code, coded);
  const ModelPtr model = fit(method, data);
  CHECK(accuracy(*model, data) == 1);
  CHECK(text(*model, "separability") != "not separable");
  CHECK(text(*fit("ho_kashyap", data), "separability") != "not separable");
}

TEST_CASE("exactly dependent features still allow a verdict of not separable") {
  Data data = blobs(300, 3, 2, 6);
  data.rows.row(2) = 0.1 * data.rows.row(0) - 3 * data.rows.row(1);
  const ModelPtr model = fit(GENERATE("min_errors", "ho_kashyap"), data);
  CHECK(text(*model, "separability") == "not separable");
  CHECK(arma::abs(coefficients(*model, 3)).max() < 10);
}

}  // namespace cleave::family
