#include "fitting.hpp"

#include <cleave/errors.hpp>
#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

std::vector<ClassId> classes_by(const std::string& yaml, const Data& data, const arma::mat& rows) {
  const ModelPtr model = fit(yaml, data);
  return model->decide(model->scores(rows));
}

// Fisher's scores as the textbook prints them, from a given covariance, less the first class's.
arma::mat textbook_fisher(const Data& data, const arma::mat& covariance, const arma::mat& rows) {
  arma::mat scores(data.shape().classes, rows.n_cols);
  for (std::size_t k = 0; k < scores.n_rows; ++k) {
    const arma::mat members = data.rows_of(static_cast<ClassId>(k));
    const arma::vec mean = arma::mean(members, 1);
    const arma::vec weights = arma::solve(covariance, mean);
    scores.row(k) = weights.t() * rows - 0.5 * arma::dot(weights, mean) + std::log(members.n_cols);
  }
  return scores.each_row() - arma::rowvec(scores.row(0));
}

arma::mat scores_less_first(const Model& model, const arma::mat& rows) {
  const arma::mat scores = model.scores(rows);
  return scores.each_row() - arma::rowvec(scores.row(0));
}

TEST_CASE("fisher on iris is wrong on rows 71, 84 and 134 only, as R's MASS is") {
  const Data iris = example("iris");
  const std::vector<ClassId> predicted = classes_by("fisher", iris, iris.rows);
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    if (predicted[i] != iris.labels[i]) wrong.push_back(i + 1);
  }
  CHECK(wrong == std::vector<std::size_t>{71, 84, 134});
}

TEST_CASE("shrunk fisher follows the formula, on tall and on wide data") {
  const std::size_t features = GENERATE(5U, 70U);
  const Data data = blobs(41, features, 3, 1);
  const arma::mat rows = blobs(9, features, 3, 2).rows;
  const arma::mat pooled = data.within_scatter() / 41;
  const arma::mat shrunk = 0.7 * pooled + 0.3 * arma::mean(pooled.diag()) * arma::eye(features, features);
  CHECK(largest_gap(scores_less_first(*fit("{fisher: {shrinkage: 0.3}}", data), rows),
                    textbook_fisher(data, shrunk, rows)) < 1e-8);
}

TEST_CASE("automatic shrinkage is Ledoit and Wolf's") {
  // From scikit-learn's ledoit_wolf_shrinkage on the standardised residuals.
  CHECK(number(*fit("{fisher: {shrinkage: auto}}", example("wine")), "shrinkage") == Approx(0.219164430));
}

TEST_CASE("a feature with no spread within classes decides, and gives no probabilities") {
  Data data = blobs(60, 3, 2, 3);
  data.rows.insert_rows(0, 1e-6 * data.signs());
  const ModelPtr model = fit("fisher", data);
  CHECK(accuracy(*model, data) == 1);
  CHECK(model->log_probabilities(model->scores(data.rows)).is_empty());
  CHECK(text(*model, "attention").find("shrinkage: auto") != std::string::npos);
}

TEST_CASE("units, offsets, constants and copies change neither fisher nor mse") {
  const std::string method = GENERATE("fisher", "mse", "{mse: {solver: gradient}}");
  const Data wine = example("wine");
  Data changed = wine;
  SECTION("units") {
    changed.rows.row(0) *= 1e9;
    changed.rows.row(1) *= 1e-9;
  }
  SECTION("an offset") { changed.rows += 1e7; }
  SECTION("a constant and a copy, beside a tiny unit") {
    changed.rows.row(1) *= 1e-9;
    changed.rows = arma::join_cols(changed.rows, 3 * wine.rows.row(4), arma::ones(1, wine.rows.n_cols) * 0.1);
  }
  const ModelPtr model = fit(method, changed);
  const arma::mat scores = model->scores(changed.rows);
  CHECK(largest_gap(scores, fit(method, wine)->scores(wine.rows)) < 1e-4);
  CHECK(model->log_probabilities(scores).is_empty() == (method != "fisher"));
}

TEST_CASE("fisher reports its criterion, and cuts where the threshold says") {
  const Data data = blobs(51, 4, 2, 4);
  const arma::vec first = arma::mean(data.rows_of(0), 1);
  const arma::vec second = arma::mean(data.rows_of(1), 1);
  const double textbook = arma::dot(second - first, arma::solve(data.within_scatter(), second - first));
  CHECK(number(*fit("fisher", data), "textbook_criterion") == Approx(textbook));
  CHECK(number(*fit("fisher", data), "criterion") == Approx(textbook * 25 * 26 / 51));
  CHECK(fit("{fisher: {threshold: midpoint}}", data)->scores((first + second) / 2)[0] ==
        Approx(0).margin(1e-12));
  CHECK(fit("{fisher: {threshold: mean}}", data)->scores(arma::mean(data.rows, 1))[0] ==
        Approx(0).margin(1e-12));
  CHECK(fit("{fisher: {priors: {1: 1, 2: 3}}}", data)->scores((first + second) / 2)[0] ==
        Approx(std::log(3)));
  CHECK_THROWS_AS(chain("{fisher: {priors: {1: 1, 3: 3}}}")->check({51, 4, 2, {"1", "2"}}), Infeasible);
}

TEST_CASE("mse with Fisher's margins is fisher with the mean as its threshold") {
  const Data wdbc = example("wdbc");
  const arma::mat by_mse = fit("{mse: {margin: fisher}}", wdbc)->scores(wdbc.rows);
  const arma::mat by_fisher = fit("{fisher: {threshold: mean}}", wdbc)->scores(wdbc.rows);
  CHECK(largest_gap(arma::normalise(by_mse.t()), arma::normalise(by_fisher.t())) < 1e-9);
}

TEST_CASE("mse is the shortest least-squares solution, by either solver") {
  const std::string solver = GENERATE("direct", "gradient");
  const std::size_t features = GENERATE(4U, 50U);
  const int ridge = GENERATE(0, 3);
  Data data = blobs(30, features, 2, 5);
  data.rows.row(1) = 10 * data.rows.row(0) - data.rows.row(2);
  const arma::vec targets = (data.signs() + 0.5).t();  // margins of 0.5 and 1.5
  const arma::vec mean = arma::mean(data.rows, 1);
  const arma::mat centred = data.rows.each_col() - mean;
  const arma::vec weights =
      arma::pinv(centred * centred.t() + ridge * arma::eye(features, features), 1e-8) * centred * targets;
  const ModelPtr model =
      fit("{mse: {margin: {1: 0.5, 2: 1.5}, solver: " + solver + ", ridge: " + std::to_string(ridge) + "}}",
          data);
  const arma::mat found = coefficients(*model, features);
  CHECK(largest_gap(found.head_rows(features), weights) < 1e-6);
  CHECK(found(features, 0) == Approx(arma::mean(targets) - arma::dot(weights, mean)));
}

TEST_CASE("mse on two Gaussians approaches the best linear fit to the difference of posteriors") {
  // For means of -1 and 1 the difference is tanh(x), whose best linear fit is x / 2.
  Random random(6);
  Data data{arma::mat(1, 40000), {}};
  for (std::size_t i = 0; i < data.rows.n_cols; ++i) {
    data.labels.push_back(static_cast<ClassId>(i % 2));
    data.rows[i] = random.normal() + (i % 2 == 0 ? -1 : 1);
  }
  CHECK(largest_gap(coefficients(*fit("mse", data), 1), arma::vec{0.5, 0}) < 0.01);
}

TEST_CASE("polynomial gives every monomial once, and counts them before allocating") {
  const ModelPtr cubic = fit_wrapper("{polynomial: {degree: 3}}", blobs(30, 2, 2, 7));
  CHECK(largest_gap(cubic->scores(arma::vec{2, 3}), arma::vec{2, 3, 4, 6, 9, 8, 12, 18, 27}) == 0);
  CHECK_THROWS_AS(chain("[{polynomial: {degree: 20}}, mse]")->check({100, 1000000, 2, {}}), Infeasible);
  const Data xor_rows = exclusive_or();
  CHECK(accuracy(*fit("mse", xor_rows), xor_rows) < 1);
  CHECK(accuracy(*fit("[polynomial, mse]", xor_rows), xor_rows) == 1);
}

TEST_CASE("standardize divides by N, and turns a constant into 0") {
  const ModelPtr model = fit_wrapper("standardize", {{{1, 3, 1, 3}, {7, 7, 7, 7}}, {0, 0, 1, 1}});
  CHECK(largest_gap(model->scores(arma::vec{5, 9}), arma::vec{3, 0}) == 0);
}

TEST_CASE("the multiclass wrappers follow their parts' votes, and reject the undecided") {
  // Three slanted classes in a pinwheel, whose pairwise boundaries enclose a triangle.
  Data data = blobs(90, 2, 3, 8);
  Random random(9);
  for (std::size_t i = 0; i < 90; ++i) {
    const double along = random.normal();
    const std::complex<double> point = std::complex(2 + along, 1.5 * along + 0.3 * random.normal()) *
                                       std::polar(1.0, 2.094 * data.labels[i]);
    data.rows.col(i) = arma::vec{point.real(), point.imag()};
  }
  arma::mat rows(2, 600);
  for (double& value : rows) value = random.normal();
  arma::mat positive(3, rows.n_cols);
  arma::mat wins(3, rows.n_cols);
  for (ClassId k = 0; k < 3; ++k) {
    const auto values = [&](const Sample& sample) { return chain("mse")->fit(sample)->scores(rows); };
    positive.row(k) = arma::sign(values(data.sample().against_rest(k))) / 2 + 0.5;
    const arma::rowvec next_wins =
        arma::sign(values(data.sample().select(std::vector{k, (k + 1) % 3}))) / 2 + 0.5;
    wins.row(k) += 1 - next_wins;
    wins.row((k + 1) % 3) += next_wins;
  }
  const std::vector<ClassId> by_rest = classes_by("[{one_vs_rest: {undecided: reject}}, mse]", data, rows);
  const std::vector<ClassId> by_pairs = classes_by("[{one_vs_one: {undecided: reject}}, mse]", data, rows);
  for (std::size_t i = 0; i < rows.n_cols; ++i) {
    REQUIRE(
        by_rest[i] ==
        (arma::accu(positive.col(i)) == 1 ? static_cast<ClassId>(positive.col(i).index_max()) : no_class));
    REQUIRE(by_pairs[i] ==
            (wins.col(i).max() == 2 ? static_cast<ClassId>(wins.col(i).index_max()) : no_class));
  }
  CHECK(std::count(by_rest.begin(), by_rest.end(), no_class) > 0);
  CHECK(std::count(by_pairs.begin(), by_pairs.end(), no_class) > 0);
  CHECK(classes_by("[one_vs_rest, mse]", data, rows) == classes_by("mse", data, rows));
}

TEST_CASE("a row midway between two classes goes to the earlier, whatever the rounding") {
  const Data line{arma::mat{{2, 4, 6, 8, 10, 12}}, {0, 0, 1, 1, 2, 2}};
  CHECK(classes_by("fisher", line, arma::mat{{5, 9}}) == std::vector<ClassId>{0, 1});
}

TEST_CASE("an outlier in one class does not make another's shrunk covariance singular") {
  Data wine = example("wine");
  wine.rows(1, 0) = 1e12;
  const ModelPtr model = fit("{gaussian_bayes: {shrinkage: 0.1}}", wine);
  CHECK_FALSE(model->log_probabilities(model->scores(wine.rows)).is_empty());
}

TEST_CASE("logistic reaches its minimum from Fisher's weights on a tall table") {
  const Data data = blobs(900, 3, GENERATE(2U, 3U), 11);
  const ModelPtr model = fit("logistic", data);
  arma::mat errors = arma::exp(model->log_probabilities(model->scores(data.rows)));
  for (std::size_t i = 0; i < data.labels.size(); ++i) errors(data.labels[i], i) -= 1;
  const arma::mat weights = coefficients(*model, 3).head_rows(3);
  CHECK(largest_gap(data.rows * errors.tail_rows(weights.n_cols).t(), -weights) < 1e-2);
}

TEST_CASE("majority gives the most frequent class, and a tie to the earlier") {
  const arma::mat rows{{1, 2, 3, 4, 5}};
  CHECK(classes_by("majority", {rows, {2, 1, 2, 1, 0}}, rows) == std::vector<ClassId>(5, 1));
}

}  // namespace
}  // namespace cleave::family
