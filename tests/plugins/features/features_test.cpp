#include "plugins/family/fitting.hpp"
#include "support/scratch.hpp"

#include <cleave/anatomy.hpp>
#include <cleave/errors.hpp>
#include <cleave/random.hpp>

#include <catch2/catch.hpp>

#include <sstream>

namespace cleave::family {
namespace {

// The textbook's PLS2, which deflates the rows.
arma::mat deflated_scores(const Data& data, std::size_t components) {
  arma::mat x = arma::mat(data.rows.each_col() - arma::mean(data.rows, 1)).t();
  arma::mat y(x.n_rows, data.shape().classes);
  for (std::size_t i = 0; i < y.n_rows; ++i) y(i, data.labels[i]) = 1;
  y.each_row() -= arma::mean(y, 0);
  arma::mat scores(x.n_rows, components);
  for (std::size_t c = 0; c < components; ++c) {
    arma::mat left;
    arma::mat right;
    arma::vec sizes;
    REQUIRE(arma::svd_econ(left, sizes, right, arma::mat(x.t() * y)));
    const arma::vec w = left.col(0) * (left(arma::abs(left.col(0)).index_max(), 0) < 0 ? -1 : 1);
    const arma::vec t = x * w;
    x -= t * arma::rowvec(t.t() * x) / arma::dot(t, t);
    scores.col(c) = t;
  }
  return scores.t();
}

Data noise(std::size_t rows, std::size_t features, std::uint64_t seed) {
  Random random(seed);
  Data data{arma::mat(features, rows), {}};
  for (double& cell : data.rows) cell = random.normal();
  for (std::size_t i = 0; i < rows; ++i) data.labels.push_back(static_cast<ClassId>(i % 2));
  return data;
}

const std::vector<std::string> feature_methods{
    "[{select: {count: 3}}, shrunken_centroids]", "[standardize, {pls: {components: 3}}, shrunken_centroids]",
    "{shrunken_centroids: {threshold: 0.7}}",
    "[{log: {offset: 20}}, standardize, {select: {count: 4}}, shrunken_centroids]",
    "[one_vs_rest, {select: {count: 2}}, {log: {offset: 20}}, shrunken_centroids]"};

}  // namespace

TEST_CASE("select keeps the best ratios, with separators first, constants last and ties to the earlier") {
  const Data data{
      {{7, 7, 7, 7}, {1, 2, 2, 1}, {0, 0.1, 0.3, 0.4}, {0, 7, 21, 28}, {0.1, 0.1, 0.3, 0.3}, {0, 2, 1, 3}},
      {0, 0, 1, 1}};
  const auto kept = [&](std::size_t count) {
    const ModelPtr model = fit_wrapper("{select: {count: " + std::to_string(count) + "}}", data);
    return arma::conv_to<std::vector<int>>::from(model->scores(arma::regspace(0, 5)));
  };
  CHECK(kept(1) == std::vector{4});
  CHECK(kept(2) == std::vector{2, 4});
  CHECK(kept(4) == std::vector{2, 3, 4, 5});
  CHECK(kept(5) == std::vector{1, 2, 3, 4, 5});
  CHECK(kept(9).size() == 6);
}

TEST_CASE("pls gives the scores that deflating the rows does") {
  for (const Data& data :
       {blobs(80, 7, 2, 1), blobs(80, 7, 4, 2), blobs(20, 90, 3, 3), blobs(1030, 1040, 2, 4)}) {
    CAPTURE(data.rows.n_rows, data.rows.n_cols);
    const arma::mat expected = deflated_scores(data, 4);
    CHECK(largest_gap(fit_wrapper("{pls: {components: 4}}", data)->scores(data.rows), expected) < 1e-8);
  }
}

TEST_CASE("pls stops where nothing covaries with the classes, and refuses more components than fit") {
  CHECK(number(*fit("[pls, fisher]", exclusive_or()), "pls.components") == 1);
  Data copies = blobs(30, 3, 2, 5);
  copies.rows = arma::repmat(copies.rows.head_rows(2), 2, 1);
  CHECK(number(*fit("[{pls: {components: 4}}, fisher]", copies), "pls.components") == 2);
  CHECK_THROWS_AS(chain("[{pls: {components: 5}}, fisher]")->check(copies.shape()), Infeasible);
}

TEST_CASE("shrunken_centroids scores by the distance to each shrunken centroid") {
  const Data data = blobs(47, 12, 3, 6);
  const double threshold = 1.5;
  const arma::vec s = arma::sqrt(data.within_scatter().diag() / (47 - 3));
  const arma::vec spreads = s + arma::median(s);
  const arma::vec mean = arma::mean(data.rows, 1);
  arma::mat expected(3, 47);
  arma::vec used(12);
  for (ClassId k = 0; k < 3; ++k) {
    const auto members = static_cast<double>(data.rows_of(k).n_cols);
    const arma::vec errors = std::sqrt(1 / members - 1.0 / 47) * spreads;
    const arma::vec d = (arma::mean(data.rows_of(k), 1) - mean) / errors;
    const arma::vec shrunk = arma::sign(d) % arma::clamp(arma::abs(d) - threshold, 0, HUGE_VAL);
    arma::mat gaps = data.rows.each_col() - (mean + errors % shrunk);
    gaps.each_col() /= spreads;
    expected.row(k) = std::log(members / 47) - 0.5 * arma::sum(arma::square(gaps), 0);
    used += arma::abs(shrunk);
  }
  const ModelPtr model = fit("{shrunken_centroids: {threshold: 1.5}}", data);
  CHECK(largest_gap(model->log_probabilities(model->scores(data.rows)), log_softmax(expected)) < 1e-10);
  REQUIRE(arma::any(used == 0));
  CHECK(arma::all(arma::any(standardized_weights(*model, data.sample()).value(), 1) == (used != 0)));
}

TEST_CASE("the automatic thresholds start with few features, and end with all") {
  const Data data = blobs(40, 50, 2, 7);
  const Value::List thresholds =
      bare_classifier("shrunken_centroids")->candidates("threshold", data.sample());
  const auto features = [&](const Value& threshold) {
    return number(*fit("{shrunken_centroids: {threshold: " + threshold.to_string() + "}}", data),
                  "shrunken_centroids.features");
  };
  CHECK(features(thresholds.front()) >= 1);
  CHECK(features(thresholds.front()) <= 3);
  CHECK(features(thresholds.back()) == 50);
  CHECK(features(1e6) == 0);
}

TEST_CASE("log takes logarithms, and names the column of a value out of range") {
  const Data data{{{0, 1, 2, 3}, {5, 6, 1, 9}}, {0, 0, 1, 1}};
  const ModelPtr model = fit_wrapper("{log: {offset: 1}}", data);
  CHECK(largest_gap(model->scores(data.rows), arma::log(data.rows + 1)) < 1e-15);
  CHECK_THROWS_WITH(model->scores(arma::vec{0, -1}), Catch::Contains("-1 in column 'x2'"));
  CHECK_THROWS_WITH(fit("[log, fisher]", data), Catch::Contains("'x1'"));
}

TEST_CASE("log is accurate from the smallest numbers to the largest") {
  Data data = noise(50, 41, 14);
  data.rows = arma::exp(data.rows.each_col() % arma::logspace(-12, 2, 41));
  data.rows(3, 7) = 1e-320;
  const arma::mat expected = arma::log(data.rows);
  CHECK(arma::approx_equal(fit_wrapper("log", data)->scores(data.rows), expected, "reldiff", 1e-15));
}

TEST_CASE("the methods for many features take a weight as copies, and are saved whole") {
  for (const Data& data : {blobs(60, 6, 3, 8), blobs(21, 70, 3, 9)}) {
    std::vector<std::uint32_t> copies;
    arma::vec weights(data.labels.size());
    for (std::uint32_t i = 0; i < weights.n_elem; ++i) {
      weights[i] = 1 + i % 4;
      copies.insert(copies.end(), 1 + i % 4, i);
    }
    for (const std::string& method : feature_methods) {
      CAPTURE(method, data.rows.n_rows);
      const ModelPtr model = chain(method)->fit(data.sample().weighted(weights));
      const arma::mat scores = model->scores(data.rows);
      CHECK(largest_gap(chain(method)->fit(data.sample().subset(copies))->scores(data.rows), scores) < 1e-7);
      CHECK(largest_gap(reloaded(*model)->scores(data.rows), scores) == 0);
    }
  }
}

TEST_CASE("standardised weights are the change in score for a standard deviation of each feature") {
  const std::string method =
      GENERATE("[standardize, {select: {count: 5}}, fisher]", "[standardize, {pls: {components: 3}}, fisher]",
               "[standardize, logistic]", "[one_vs_rest, {select: {count: 2}}, mse]",
               "[{pca: {components: 3}}, fisher]");
  for (const Data& data : {blobs(60, 8, 2, 10), blobs(18, 40, 3, 11)}) {
    CAPTURE(method, data.rows.n_rows);
    const std::size_t features = data.rows.n_rows;
    const ModelPtr model = fit(method, data);
    const arma::mat expected = arma::mat(coefficients(*model, features).head_rows(features)).each_col() %
                               arma::stddev(data.rows, 1, 1);
    CHECK(largest_gap(standardized_weights(*model, data.sample()).value(), expected) < 1e-9);
    const Data raised{arma::exp(data.rows), data.labels};
    const ModelPtr logged = fit("[log, " + method.substr(1), raised);
    CHECK(largest_gap(standardized_weights(*logged, raised.sample()).value(), expected) < 1e-5);
  }
}

TEST_CASE("a model without a linear function for each class has no standardised weights") {
  const Data data = blobs(60, 3, 3, 12);
  for (const char* method :
       {"[one_vs_one, fisher]", "[polynomial, fisher]", "[pca, nearest_neighbor]", "gaussian_bayes"})
    CHECK_FALSE(standardized_weights(*fit(method, data), data.sample()));
}

TEST_CASE("a linear model of wide data saves about its weights, and a selection its columns") {
  const Data data = noise(30, 2000, 13);
  const auto bytes = [&](const char* method) { return fit(method, data)->save().to_string().size(); };
  CHECK(bytes("[standardize, logistic]") < 50 * data.rows.n_rows);
  CHECK(bytes("[standardize, select, logistic]") < 1000);
  CHECK(bytes("[standardize, {shrunken_centroids: {threshold: 1.5}}]") < 2000);
}

TEST_CASE("choosing among many features scores at chance on noise, tuned or not") {
  const testing::Scratch folder;
  folder.write("e.yaml", R"(
datasets: {noise: {synthetic: {rows: 80, features: 1000, separation: 0, seed: {grid: [1, 2, 3]}}}}
methods:
  select: [select, fisher]
  tuned_select: [{select: {count: {tune: auto}}}, nearest_mean]
  pls: [{log: {offset: 10}}, standardize, pls, fisher]
  tuned_pls: [{pls: {components: {tune: auto}}}, fisher]
  centroids: {shrunken_centroids: {threshold: 1}}
  tuned_centroids: {shrunken_centroids: {threshold: {tune: auto}}}
validation: {kfold: {folds: 4}}
tuning: {validation: {kfold: {folds: 3}}}
metrics: [accuracy]
)");
  REQUIRE(folder.cleave({"run", "e.yaml", "--db", "r.db"}).status == 0);
  std::istringstream means(
      folder
          .run({"sqlite3", "r.db", "SELECT AVG(mean) FROM summary WHERE metric = 'accuracy' GROUP BY method"})
          .out);
  std::size_t methods = 0;
  for (double mean = 0; means >> mean; ++methods) CHECK(mean == Approx(0.5).margin(0.11));
  CHECK(methods == 6);
}

}  // namespace cleave::family
