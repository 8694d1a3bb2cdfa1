#include "fitting.hpp"

#include <cleave/errors.hpp>
#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

arma::vec whole_weights(std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  arma::vec weights(rows);
  for (double& weight : weights) weight = static_cast<double>(random.below(4));
  weights.head(6).fill(2);  // each class keeps a row
  return weights;
}

Data each_row_repeated(const Data& data, const arma::vec& times) {
  std::vector<arma::uword> columns;
  std::vector<ClassId> labels;
  for (arma::uword i = 0; i < times.n_elem; ++i) {
    columns.insert(columns.end(), static_cast<std::size_t>(times[i]), i);
    labels.resize(columns.size(), data.labels[i]);
  }
  return {data.rows.cols(arma::uvec(columns)), labels};
}

}  // namespace

TEST_CASE("for the iterative and distance methods, a whole-number weight is that many copies of the row") {
  const std::string method = GENERATE(
      "logistic", "linear_svm", "{logistic: {l1_ratio: 1}}", "{linear_svm: {l1_ratio: 0.5, c: 0.1}}",
      "min_errors", "{ho_kashyap: {iterations: 50}}", "nearest_mean", "{nearest_neighbor: {k: 6}}",
      "{perceptron: {mode: batch, epochs: 8}}", "{linear_machine: {mode: batch, epochs: 8, keep: pocket}}");
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    // Where the classes are separable, min_errors has many solutions.
    const bool wide = seed > 4 && method != "min_errors";
    Data data = blobs(wide ? 24 : 150, wide ? 80 : 3, 2 + seed % 2, seed);
    if (!wide) data.rows += blobs(150, 3, 7, seed + 50).rows;
    const arma::vec weights = whole_weights(data.rows.n_cols, seed);
    const arma::mat queries = blobs(30, data.rows.n_rows, 3, seed + 100).rows;
    const arma::mat wanted = fit(method, each_row_repeated(data, weights))->scores(queries);
    const ModelPtr model = chain(method)->fit(data.sample().weighted(weights));
    CAPTURE(method, seed);
    CHECK(largest_gap(model->scores(queries), wanted) < 1e-5 * arma::abs(wanted).max());
    CHECK(largest_gap(reloaded(*model)->scores(queries), model->scores(queries)) == 0);
  }
}

TEST_CASE("a method that takes one row at a time scales its step by the row's weight") {
  const std::string method = GENERATE("perceptron", "linear_machine", "widrow_hoff");
  const Data data = blobs(60, 3, 3, 1);
  const ModelPtr weighted = chain("{" + method + ": {epochs: 3, rate: 0.002}}")
                                ->fit(data.sample().weighted(arma::vec(60, arma::fill::value(4))));
  const ModelPtr faster = fit("{" + method + ": {epochs: 3, rate: 0.008}}", data);
  CHECK(largest_gap(weighted->scores(data.rows), faster->scores(data.rows)) < 1e-12);
}

TEST_CASE("widrow_hoff's automatic rate is safe for heavy rows, and nears weighted least squares") {
  const Data data = blobs(200, 3, 2, 2);
  const arma::vec weights = 3 + 2 * data.signs().t();
  const Sample sample = data.sample().weighted(1000 * weights);
  const arma::mat wanted = fit("mse", each_row_repeated(data, weights))->scores(data.rows);
  CHECK(largest_gap(chain("{widrow_hoff: {tolerance: 0}}")->fit(sample)->scores(data.rows), wanted) < 0.05);
}

TEST_CASE("k-means centres are weighted means") {
  const Data data{arma::rowvec{0, 1, 100, 104, 50, 52, 200, 201}, {0, 0, 0, 0, 1, 1, 1, 1}};
  const ModelPtr model =
      chain("{nearest_mean: {prototypes: 2}}")->fit(data.sample().weighted({3, 1, 1, 3, 1, 1, 1, 1}));
  CHECK(largest_gap(model->scores(arma::rowvec{0.25, 103}).row(0), arma::zeros(1, 2)) < 1e-12);
}

TEST_CASE("a neighbour fills as many places as it weighs") {
  const Sample sample = Data{arma::rowvec{1, 2, 3, 4}, {0, 1, 0, 1}}.sample().weighted({0.5, 1.25, 4, 1});
  CHECK(largest_gap(chain("{nearest_neighbor: {k: 2}}")->fit(sample)->scores(arma::vec{0}),
                    arma::vec{0.375, 0.625}) < 1e-15);
  CHECK_NOTHROW(chain("{nearest_neighbor: {k: 6}}")->fit(sample));
  CHECK_THROWS_AS(chain("{nearest_neighbor: {k: 7}}")->fit(sample), Infeasible);
}

TEST_CASE("a light row counts in a verdict on separability") {
  const Sample sample = exclusive_or().sample().weighted({1, 1, 1, 0.01});
  CHECK(text(*chain(GENERATE("min_errors", "ho_kashyap"))->fit(sample), "separability") == "not separable");
}

}  // namespace cleave::family
