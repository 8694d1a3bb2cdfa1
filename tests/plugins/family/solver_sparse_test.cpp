#include "fitting.hpp"

#include <cleave/errors.hpp>
#include <cleave/paths.hpp>
#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

// Like tf-idf: a few common words, many that only one row has, some that none has, and a hint of the class.
Data word_rows(std::size_t rows, std::size_t words, std::size_t classes, std::uint64_t seed) {
  Random random(seed);
  Data data{arma::mat(words, rows), {}};
  for (std::size_t i = 0; i < rows; ++i) {
    data.labels.push_back(static_cast<ClassId>(i % classes));
    for (std::size_t n = random.below(14); n > 0; --n) {
      const auto word = static_cast<std::size_t>(std::pow(random.uniform(), 2) * static_cast<double>(words));
      data.rows(n % 3 == 0 ? word % 8 * classes + i % classes : word, i) += 0.2 + 0.3 * random.uniform();
    }
  }
  return data;
}

SparseRows listed_form(const arma::mat& rows) { return {rows.n_rows, std::span(rows.memptr(), rows.n_elem)}; }
Sample sparse_sample(const Data& data) { return {listed_form(data.rows), data.labels}; }

// A softmax ignores what its scores share.
arma::mat contrasts(arma::mat scores) {
  if (scores.n_rows > 1) scores.each_row() -= arma::rowvec(arma::mean(scores));
  return scores;
}

void check_same_model(const Model& sparse, const Model& dense, const arma::mat& queries, double share) {
  const arma::mat wanted = contrasts(dense.scores(queries));
  CHECK(text(sparse, "converged") != "no");
  CHECK(number(sparse, "criterion") == Approx(number(dense, "criterion")).epsilon(1e-7));
  CHECK(largest_gap(contrasts(sparse.sparse_scores(listed_form(queries))), wanted) <
        share * (1 + arma::abs(wanted).max()));
}

}  // namespace

TEST_CASE("the sparse and dense forms of a table have the same optimum") {
  const std::string method =
      GENERATE("linear_svm", "{linear_svm: {c: 300}}", "{linear_svm: {c: 0.001}}", "{logistic: {c: 10}}",
               "{logistic: {c: 10000}}", "{mse: {ridge: 1}}", "{mse: {ridge: 0.001}}", "mse",
               "{mse: {ridge: 2, margin: fisher}}", "[standardize, {linear_svm: {c: 0.01}}]",
               "[standardize, logistic]", "[standardize, {mse: {ridge: 50}}]", "[one_vs_one, linear_svm]",
               "{logistic: {c: 3, l1_ratio: 0.7}}", "{linear_svm: {l1_ratio: 0.9}}",
               "{mse: {ridge: 1, l1_ratio: 0.5}}");
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const std::size_t words = seed == 4 ? 60 : 900;
    const Data data = word_rows(150, words, 2 + seed % 3, seed);
    Random random(seed);
    arma::vec weights(150, arma::fill::ones);
    if (seed > 2) weights.imbue([&random] { return 0.1 + 3 * random.uniform(); });
    CAPTURE(method, seed);
    check_same_model(*chain(method)->fit(sparse_sample(data).weighted(weights)),
                     *chain(method)->fit(data.sample().weighted(weights)),
                     word_rows(40, words, 2, seed + 9).rows,
                     method.find("mse") == std::string::npos ? 1e-3 : 1e-5);
  }
}

TEST_CASE("many classes of sparse rows share their sweeps, and each gets its own optimum") {
  const std::string method = GENERATE("linear_svm", "{mse: {ridge: 1}}", "logistic");
  const Data data = word_rows(148, 1200, 37, 5);
  CAPTURE(method);
  check_same_model(*chain(method)->fit(sparse_sample(data)), *fit(method, data), data.rows, 1e-4);
}

TEST_CASE("sparse rows may hold full columns in any unit, far from the origin or with a far outlier") {
  const std::string method =
      GENERATE("linear_svm", "logistic", "{mse: {ridge: 1}}", "{logistic: {l1_ratio: 0.5}}");
  Data data = word_rows(200, 900, 2, 7);
  const arma::mat numbers = blobs(200, 3, 2, 1).rows;
  data.rows.row(897) = 1e9 + numbers.row(0);
  data.rows.row(898) = 1e4 * numbers.row(1);
  data.rows.row(899) = numbers.row(2);
  const arma::mat queries = data.rows;
  if (GENERATE(false, true)) data.rows(899, 5) = 99999999;
  CAPTURE(method, data.rows(899, 5));
  check_same_model(*chain(method)->fit(sparse_sample(data)), *fit(method, data), queries, 1e-3);
}

TEST_CASE("a dense table large enough for single precision has the optimum that double precision finds") {
  const std::string method = GENERATE("logistic", "linear_svm");
  Data data = blobs(3400, 40, GENERATE(2, 3), 3);
  data.rows += blobs(3400, 40, 7, 4).rows;
  const arma::mat queries = data.rows.head_cols(50);
  if (GENERATE(false, true)) data.rows(7, 5) = 99999999;
  CAPTURE(method, data.rows(7, 5));
  check_same_model(*chain(method)->fit(sparse_sample(data)), *fit(method, data), queries, 1e-4);
}

TEST_CASE("a path on sparse rows gives the models of separate fits") {
  const std::string pattern = GENERATE("{linear_svm: {c: #}}", "{logistic: {c: #}}", "{mse: {ridge: #}}");
  const Data data = word_rows(150, 900, 2, 11);
  std::vector<std::unique_ptr<Classifier>> owned;
  std::vector<const Classifier*> settings;
  for (const char* value : {"1", "0.001", "100000", "30"}) {
    owned.push_back(bare_classifier(std::string(pattern).replace(pattern.find('#'), 1, value)));
    settings.push_back(owned.back().get());
  }
  const std::vector<ModelPtr> models = settings.front()->fit_each(sparse_sample(data), settings);
  REQUIRE(models.size() == settings.size());
  for (std::size_t i = 0; i < models.size(); ++i) {
    CAPTURE(pattern, i);
    check_same_model(*models[i], *settings[i]->fit(data.sample()), data.rows, 3e-4);
  }
}

TEST_CASE("the automatic path on words ends where they need it to, whatever a numeric column's unit") {
  Data data = word_rows(600, 1500, 2, 3);
  const auto last_c = [&data] {
    return bare_classifier("linear_svm")->candidates("c", sparse_sample(data)).back().number();
  };
  const double for_words = last_c();
  CHECK(for_words > 100);
  CHECK(for_words < 1000);
  data.rows.row(1499) = 1e4 * blobs(600, 1, 2, 1).rows;
  CHECK(last_c() == Approx(for_words).epsilon(0.05));
}

TEST_CASE("sparse rows without a varying feature give the best constant") {
  const std::string method =
      GENERATE("linear_svm", "logistic", "{mse: {ridge: 1}}", "{logistic: {l1_ratio: 1}}");
  Data data{arma::mat(600, 6), {0, 1, 1, 0, 1, 1}};
  data.rows.row(3).fill(2);
  const ModelPtr model = chain(method)->fit(sparse_sample(data));
  CAPTURE(method);
  CHECK(model->scores(data.rows)(0) ==
        Approx(method.find("logistic") == std::string::npos ? 1.0 / 3 : std::log(2)));
  CHECK(number(*model, "constant_features") == 600);
}

TEST_CASE("the sparse row operator's products are those of its rows in full") {
  const auto design = solvers::Design::of_features(sparse_sample(word_rows(90, 70, 3, 2)));
  const solvers::RowOperator& rows = design.rows();
  REQUIRE(rows.sparse() != nullptr);
  arma::mat z(rows.width(), rows.size());
  rows.sparse()->gather(rows.all(), z.memptr());
  const std::size_t functions = GENERATE(1, 3, 7, 13, 45, 61);
  const arma::mat weights = blobs(functions, rows.width(), 1, 3).rows;
  const arma::mat amounts = blobs(functions, rows.size(), 1, 4).rows;
  CHECK(largest_gap(rows.values(weights), z.t() * weights) < 1e-10);
  CHECK(largest_gap(rows.sum_rows(amounts, rows.all()), z * amounts) < 1e-10);
  CHECK(largest_gap(rows.sum_squared_rows(amounts, rows.all()), arma::square(z) * amounts) < 1e-9);
  const std::vector<double> twos(rows.size(), 2);
  CHECK(largest_gap(rows.scatter(rows.all(), twos, solvers::Precision::full), 2 * z * z.t()) < 1e-10);
}

TEST_CASE("what needs a scatter of large sparse rows is refused before the run") {
  const Shape text{.rows = 90'000, .features = 50'000, .classes = 2, .nonzeros = 1'000'000};
  CHECK_THROWS_WITH(bare_classifier("mse")->check(text), Catch::Contains("set `ridge`"));
  CHECK_THROWS_AS(bare_classifier("ho_kashyap")->check(text), Infeasible);
  CHECK_THROWS_AS(bare_classifier("min_errors")->check(text), Infeasible);
  const Shape tall{.rows = 90'000, .features = 5'000, .classes = 2, .nonzeros = 1'000'000};
  CHECK(bare_classifier("min_errors")->memory(tall) > tall.rows * tall.features * sizeof(double));
  for (const char* method : {"linear_svm", "logistic", "{mse: {ridge: 1}}", "{logistic: {l1_ratio: 1}}"}) {
    CHECK_NOTHROW(bare_classifier(method)->check(text));
    CHECK(bare_classifier(method)->memory(text) < 300'000'000);
  }
}

}  // namespace cleave::family
