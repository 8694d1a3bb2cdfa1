#include "fitting.hpp"

#include "support/scratch.hpp"

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

// Those that do not depend on where the origin is.
const std::vector<std::string> centred_methods{"widrow_hoff",
                                               "linear_svm",
                                               "logistic",
                                               "min_errors",
                                               "ho_kashyap",
                                               "nearest_mean",
                                               "{nearest_mean: {prototypes: 2}}",
                                               "{nearest_neighbor: {k: 3}}",
                                               "{gaussian_bayes: {shrinkage: 0.1}}",
                                               "{gaussian_bayes: {shrinkage: auto}}",
                                               "[rbf, fisher]",
                                               "[{pca: {components: 3}}, fisher]",
                                               "[lda_projection, nearest_mean]",
                                               "[mmc, nearest_neighbor]",
                                               "[trace_ratio, nearest_mean]"};

}  // namespace

TEST_CASE("a saved model scores exactly as before, and each row as if alone") {
  std::vector<std::string> methods = centred_methods;
  methods.insert(methods.end(), {"perceptron", "linear_machine"});
  for (const Data& data : {blobs(90, 5, 3, 1), blobs(24, 40, 2, 2)}) {
    const arma::mat queries = blobs(23, data.rows.n_rows, 3, 3).rows;
    for (const std::string& method : methods) {
      CAPTURE(method, data.rows.n_rows);
      const ModelPtr model = fit(method, data);
      const arma::mat scores = model->scores(queries);
      CHECK(largest_gap(reloaded(*model)->scores(queries), scores) == 0);
      CHECK(largest_gap(model->scores(queries.col(6)), scores.col(6)) == 0);
    }
  }
}

TEST_CASE("a large offset changes no prediction") {
  Data data = blobs(150, 4, 3, 4);
  data.rows = arma::round(1024 * data.rows) / 1024;
  const Data moved{data.rows + 1e9, data.labels};
  for (const std::string& method : centred_methods) {
    CAPTURE(method);
    const ModelPtr near = fit(method, data);
    const ModelPtr far = fit(method, moved);
    CHECK(far->decide(far->scores(moved.rows)) == near->decide(near->scores(data.rows)));
  }
}

TEST_CASE("a feature that is constant in training has no weight") {
  const std::string method =
      GENERATE("perceptron", "linear_machine", "widrow_hoff", "linear_svm", "logistic", "min_errors",
               "ho_kashyap", "nearest_mean", "gaussian_bayes", "{gaussian_bayes: {shrinkage: 0.1}}",
               "[pca, fisher]", "[lda_projection, fisher]", "[mmc, fisher]", "[trace_ratio, fisher]");
  for (Data data : {blobs(60, 5, 3, 5), blobs(15, 30, 3, 6)}) {
    CAPTURE(method, data.rows.n_rows);
    data.rows.row(2).fill(0.1);
    const ModelPtr model = fit(method, data);
    const arma::mat before = model->scores(data.rows);
    data.rows.row(2).fill(50);
    CHECK(largest_gap(model->scores(data.rows), before) <= 1e-10 * arma::abs(before).max());
  }
}

TEST_CASE("iterative methods write a trace") {
  const std::string method = GENERATE("perceptron", "linear_machine", "widrow_hoff", "logistic", "ho_kashyap",
                                      "[trace_ratio, nearest_mean]");
  const testing::Scratch scratch;
  scratch.write("e.yaml", "datasets: {d: {synthetic: {rows: 30, classes: 3, features: 3}}}\nmethods: {m: " +
                              method + "}\n");
  const testing::Finished finished = scratch.cleave(
      {"fit", "e.yaml", "--dataset", "d", "--method", "m", "-o", "m.json", "--trace", "steps.csv"});
  INFO(method << finished);
  REQUIRE(finished.status == 0);
  const std::string steps = scratch.read("steps.csv");
  CHECK(std::count(steps.begin(), steps.end(), '\n') > 3);
}

}  // namespace cleave::family
