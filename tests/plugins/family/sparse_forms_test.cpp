// The online and the distance methods give the same models of a table, whether it is held sparsely or not.

#include "fitting.hpp"

#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

// About a fifth of the cells are left. The first row is empty, the first feature 0 and the second constant.
Data thinned_blobs(std::size_t rows, std::size_t classes, std::uint64_t seed) {
  Data data = blobs(rows, 30, classes, seed);
  Random random(seed);
  data.rows.transform([&random](double cell) { return random.uniform() < 0.2 ? cell : 0; });
  data.rows.col(0).zeros();
  data.rows.row(0).zeros();
  data.rows.row(1).fill(0.5);
  return data;
}

SparseRows listed_cells(const arma::mat& rows) {
  return {rows.n_rows, std::span(rows.memptr(), rows.n_elem)};
}

void check_forms_agree(const std::string& method, const Data& data, const arma::mat& queries, bool weighted) {
  CAPTURE(method, weighted, data.shape().classes);
  const auto fitted = [&](const Sample& sample) {
    return chain(method)->fit(weighted ? sample.weighted(arma::linspace(0.5, 2, sample.size())) : sample);
  };
  const arma::mat wanted = fitted(data.sample(7))->scores(queries);
  const ModelPtr model = fitted(Sample(listed_cells(data.rows), data.labels, 7));
  const double rounding = 1e-10 * arma::abs(wanted).max();
  CHECK(largest_gap(model->sparse_scores(listed_cells(queries)), wanted) < rounding);
  CHECK(largest_gap(reloaded(*model)->scores(queries), wanted) < rounding);
}

}  // namespace

TEST_CASE("the online rules take the same steps on sparse rows") {
  const std::string method = GENERATE(
      "{perceptron: {epochs: 4, keep: last, margin: 0.123}}", "{perceptron: {epochs: 4, margin: 0.123}}",
      "{perceptron: {epochs: 4, keep: pocket, margin: 0.123}}",
      "{perceptron: {epochs: 4, mode: batch, margin: 0.123}}", "{linear_machine: {epochs: 4, margin: 0.123}}",
      "{linear_machine: {epochs: 4, mode: batch, keep: pocket, margin: 0.123}}", "{widrow_hoff: {epochs: 4}}",
      "{widrow_hoff: {epochs: 4, rate: 0.01, schedule: inverse_step}}");
  for (const std::size_t classes : {2, 3, 18}) {
    const Data data = thinned_blobs(101, classes, classes);
    const arma::mat queries = thinned_blobs(20, classes, 1).rows;
    check_forms_agree(method, data, queries, false);
    check_forms_agree("[standardize, " + method + "]", data, queries, true);
  }
}

TEST_CASE("initial weights count on shifted sparse rows") {
  const std::string initial = list_value(arma::vec(arma::linspace(-1, 2, 31))).to_string();
  check_forms_agree("[standardize, {perceptron: {epochs: 2, initial: " + initial + "}}]",
                    thinned_blobs(50, 3, 1), thinned_blobs(20, 3, 2).rows, false);
}

TEST_CASE("the distance methods agree on sparse rows, ties included") {
  const std::string method = GENERATE("nearest_mean", "{nearest_mean: {prototypes: 2}}", "nearest_neighbor",
                                      "{nearest_neighbor: {k: 9}}");
  Data data = thinned_blobs(400, 3, 1);
  arma::mat queries = thinned_blobs(110, 3, 2).rows;
  check_forms_agree("[standardize, " + method + "]", data, queries, true);
  data.rows = arma::round(data.rows / 2);
  queries = arma::round(queries / 2);
  check_forms_agree(method, data, queries, false);
}

TEST_CASE("methods that would fill in a large sparse table are refused") {
  const std::string method = GENERATE("[rbf, nearest_mean]", "{nearest_mean: {prototypes: 2}}",
                                      "gaussian_bayes", "[pca, nearest_mean]");
  Shape shape{.rows = GENERATE(4000U, 40'000U), .features = 1'500'000, .classes = 2, .nonzeros = 2'000'000};
  CHECK_THROWS_WITH(chain(method)->check(shape), Catch::Contains("select"));
  shape.features = 500;
  CHECK_NOTHROW(chain(method)->check(shape));
}

}  // namespace cleave::family
