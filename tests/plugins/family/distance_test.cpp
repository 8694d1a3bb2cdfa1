#include "fitting.hpp"

#include <cleave/errors.hpp>
#include <cleave/kmeans.hpp>
#include <cleave/random.hpp>

#include <catch2/catch.hpp>

#include <numeric>

namespace cleave::family {
namespace {

arma::mat plain_votes(const Data& data, const arma::mat& queries, std::size_t k) {
  arma::mat votes(data.shape().classes, queries.n_cols);
  for (std::size_t q = 0; q < queries.n_cols; ++q) {
    const arma::rowvec distances = arma::sum(arma::square(data.rows.each_col() - queries.col(q)), 0);
    const double last = arma::rowvec(arma::sort(distances))(k - 1);
    const double share = static_cast<double>(k - arma::accu(distances < last)) /
                         static_cast<double>(arma::accu(distances == last));
    for (std::size_t i = 0; i < distances.n_elem; ++i) {
      if (distances(i) <= last) votes(data.labels[i], q) += distances(i) < last ? 1 : share;
    }
  }
  return votes / static_cast<double>(k);
}

arma::mat plain_gaussian_scores(const Data& data, const arma::mat& queries, double shrinkage) {
  arma::mat scores(data.shape().classes, queries.n_cols);
  for (std::size_t k = 0; k < scores.n_rows; ++k) {
    const arma::mat members = data.rows_of(static_cast<ClassId>(k));
    arma::mat covariance = arma::cov(members.t(), 1);
    covariance = (1 - shrinkage) * covariance +
                 shrinkage * arma::mean(covariance.diag()) * arma::eye(arma::size(covariance));
    const arma::mat residuals = queries.each_col() - arma::mean(members, 1);
    scores.row(k) = std::log(static_cast<double>(members.n_cols) / static_cast<double>(data.rows.n_cols)) -
                    arma::log_det_sympd(covariance) / 2 -
                    arma::sum(residuals % arma::solve(covariance, residuals), 0) / 2;
  }
  return scores;
}

// Tight clusters at the corners of the unit square, labelled as in XOR.
Data xor_clusters() {
  Data data = blobs(200, 2, 1, 1);
  for (std::size_t i = 0; i < 200; ++i) {
    data.rows.col(i) = 0.02 * data.rows.col(i) + exclusive_or().rows.col(i % 4);
    data.labels[i] = exclusive_or().labels[i % 4];
  }
  return data;
}

}  // namespace

TEST_CASE("nearest_neighbor agrees with a full search, ties included") {
  const std::size_t features = GENERATE(1, 2, 19);
  const std::size_t k = GENERATE(1, 40);
  Data data = blobs(700, features, 3, 1);
  arma::mat queries = 1.5 * blobs(101, features, 3, 2).rows;
  if (GENERATE(false, true)) {
    data.rows = arma::round(data.rows);
    queries = arma::round(queries);
  }
  const ModelPtr model = fit("{nearest_neighbor: {k: " + std::to_string(k) + "}}", data);
  CHECK(largest_gap(model->scores(queries), plain_votes(data, queries, k)) < 1e-14);
}

TEST_CASE("the grid loses no neighbour, whatever the scale") {
  Data data = blobs(4400, 14, 3, 1);
  arma::mat queries = blobs(20, 14, 3, 2).rows;
  // Two far clusters, within which the grid sees no difference.
  const double apart = GENERATE(0.0, 1e7);
  data.rows.head_cols(2200) += apart;
  queries.head_cols(10) += apart;
  const double unit = GENERATE(1e-100, 1.0, 1e100);
  data.rows *= unit;
  queries *= unit;
  const ModelPtr model = fit("{nearest_neighbor: {k: 3}}", data);
  CHECK(largest_gap(model->scores(queries), plain_votes(data, queries, 3)) < 1e-14);
}

TEST_CASE("rows far outside the grid keep their neighbours") {
  Data data = blobs(900, 15, 3, 1);
  arma::mat queries = blobs(30, 15, 3, 2).rows;
  Random random(3);
  const auto stretch = [&random](double cell) { return cell * std::exp(3 * random.normal()); };
  data.rows.transform(stretch);
  queries.transform(stretch);
  data.rows(2, 7) = 1e200;
  const ModelPtr model = fit("{nearest_neighbor: {k: 2}}", data);
  CHECK(largest_gap(model->scores(queries), plain_votes(data, queries, 2)) < 1e-14);
}

TEST_CASE("leaving a row out of its own neighbours is a fit without it") {
  Data data = blobs(60, GENERATE(2, 14), 3, 1);
  data.rows = arma::round(data.rows / 2);
  const arma::vec weights =
      GENERATE(false, true) ? arma::linspace(0.3, 4, 60) : arma::vec(60, arma::fill::ones);
  const Sample all = data.sample().weighted(weights);
  const auto classifier = bare_classifier("{nearest_neighbor: {k: 3}}");
  const arma::mat scores = classifier->leave_one_out(all)->weighted_scores(
      data.rows, data.labels, {weights.memptr(), weights.n_elem});
  for (std::size_t i = 0; i < 60; ++i) {
    arma::vec kept(60, arma::fill::ones);
    kept(i) = 0;
    CHECK(largest_gap(scores.col(i), classifier->fit(all.weighted(kept))->scores(data.rows.col(i))) < 1e-12);
  }
}

TEST_CASE("neighbours that rounding sets apart are still tied") {
  const Data data{arma::rowvec{0.1, 0.3, 0.9}, {0, 1, 1}};
  CHECK(largest_gap(fit("nearest_neighbor", data)->scores(arma::vec{0.2}), arma::vec{0.5, 0.5}) == 0);
}

TEST_CASE("one search gives the votes for each k") {
  Data data = blobs(300, GENERATE(2, 20), 3, 1);
  data.rows = arma::round(data.rows);
  const Value::List ks = bare_classifier("nearest_neighbor")->candidates("k", data.sample());
  CHECK(Value(ks).to_string() == "[25, 17, 13, 9, 7, 5, 3, 1]");
  std::vector<std::unique_ptr<Classifier>> owned;
  std::vector<const Classifier*> settings;
  for (const Value& k : ks)
    settings.push_back(
        owned.emplace_back(bare_classifier("{nearest_neighbor: {k: " + k.to_string() + "}}")).get());
  const std::vector<ModelPtr> models = settings.front()->fit_each(data.sample(), settings);
  REQUIRE(models.size() == ks.size());
  for (std::size_t i = 0; i < ks.size(); ++i) {
    for (const std::uint64_t seed : {2, 3}) {
      const arma::mat queries = arma::round(blobs(15, data.rows.n_rows, 3, seed).rows);
      CHECK(largest_gap(models[i]->scores(queries), plain_votes(data, queries, ks[i].count())) < 1e-14);
    }
  }
}

TEST_CASE("nearest_mean picks the closest mean, even beside an outlier") {
  Data data = blobs(90, 5, 3, 4);
  data.rows(2, 0) += GENERATE(0.0, 1e12);
  Data means{arma::mat(5, 3), {0, 1, 2}};
  for (const ClassId k : means.labels) means.rows.col(k) = arma::mean(data.rows_of(k), 1);
  const ModelPtr model = fit("nearest_mean", data);
  CHECK(model->decide(model->scores(data.rows)) == model->decide(plain_votes(means, data.rows, 1)));
}

TEST_CASE("prototypes and basis functions solve XOR") {
  const Data data = xor_clusters();
  CHECK(accuracy(*fit("nearest_mean", data), data) < 0.8);
  CHECK(accuracy(*fit("{nearest_mean: {prototypes: 2}}", data), data) == 1);
  CHECK(accuracy(*fit("[{rbf: {centers: 4}}, mse]", data), data) == 1);
}

TEST_CASE("k-means finds the means of separate clusters") {
  const Data data = xor_clusters();
  std::vector<std::uint32_t> positions(200);
  std::iota(positions.begin(), positions.end(), 0U);
  const Clustering found = kmeans(data.sample(), positions, 4, 3);
  CHECK(found.converged);
  for (arma::uword corner = 0; corner < 4; ++corner) {
    const arma::vec mean = arma::mean(data.rows.cols(arma::regspace<arma::uvec>(corner, 4, 199)), 1);
    CHECK(arma::sum(arma::abs(found.centres.each_col() - mean), 0).min() < 1e-12);
  }
}

TEST_CASE("k-means is not changed by so many constant features that it skips distances") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const Data data = blobs(700, 19, 3, seed);
  const Data padded{arma::join_cols(data.rows, arma::ones(50, 700)), data.labels};
  std::vector<std::uint32_t> positions(700);
  std::iota(positions.begin(), positions.end(), 0U);
  const Clustering plain = kmeans(data.sample(), positions, 30, seed);
  const Clustering found = kmeans(padded.sample(), positions, 30, seed);
  CHECK(plain.iterations > 5);
  CHECK(found.iterations == plain.iterations);
  CHECK(largest_gap(found.centres.head_rows(19), plain.centres) < 1e-10);
}

TEST_CASE("k-means starts from rows drawn by their squared distance to the centres so far") {
  // With as many centres as rows none moves. After the first two, 0 and 1, the odds of 3 to 5 are 4 to 16.
  const Data data{arma::rowvec{0, 1, 3, 5}, {0, 0, 1, 1}};
  const Sample sample = data.sample();
  double starts = 0;
  double nearer = 0;
  for (std::uint64_t seed = 0; seed < 40'000; ++seed) {
    const arma::mat centres = kmeans(sample, {0, 1, 2, 3}, 4, seed).centres;
    if (centres[0] + centres[1] != 1) continue;
    ++starts;
    nearer += centres[2] == 3 ? 1 : 0;
  }
  CHECK(std::abs(nearer / starts - 0.2) < 0.05);
}

TEST_CASE("rbf gives Gaussians of the distances to its centres") {
  const arma::mat values =
      fit_wrapper("{rbf: {centers: 4, gamma: 0.5}}", exclusive_or())->scores(arma::vec{0, 0});
  CHECK(largest_gap(arma::sort(values), arma::exp(arma::vec{-1, -0.5, -0.5, 0})) < 1e-15);
}

TEST_CASE("counts that the rows cannot meet are infeasible") {
  const auto classifier = chain(GENERATE("{nearest_neighbor: {k: 5}}", "{nearest_mean: {prototypes: 3}}",
                                         "[{rbf: {centers: 5}}, mse]"));
  CHECK_THROWS_AS(classifier->check(exclusive_or().shape()), Infeasible);
  CHECK_THROWS_AS(classifier->fit(exclusive_or().sample()), Infeasible);
}

TEST_CASE("gaussian_bayes follows the formula on tall and wide data, with a constant feature") {
  for (Data data : {blobs(100, 6, 3, 1), blobs(25, 60, 3, 2)}) {
    data.rows.row(1).fill(3);
    arma::mat queries = blobs(9, data.rows.n_rows, 3, 3).rows;
    queries.row(1).fill(3);
    const ModelPtr model = fit("{gaussian_bayes: {shrinkage: 0.2}}", data);
    CHECK(largest_gap(model->scores(queries), plain_gaussian_scores(data, queries, 0.2)) < 1e-8);
  }
}

TEST_CASE("gaussian_bayes gives scikit-learn's probabilities and shrinkage on iris") {
  const Data iris = example("iris");
  const ModelPtr model = fit("{gaussian_bayes: {shrinkage: 0.1}}", iris);
  const arma::mat probabilities = arma::exp(model->log_probabilities(model->scores(iris.rows.col(70))));
  CHECK(largest_gap(probabilities, arma::vec{0, 0.42492971, 0.57507029}) < 1e-7);
  CHECK(number(*fit("{gaussian_bayes: {shrinkage: auto}}", iris), "shrinkage") == Approx(0.12147977));
}

TEST_CASE("gaussian_bayes withholds probabilities when a class is singular") {
  for (const Data& data : {blobs(15, 6, 3, 1), blobs(15, 40, 3, 2)}) {
    const ModelPtr model = fit("gaussian_bayes", data);
    CHECK(accuracy(*model, data) == 1);
    CHECK(model->log_probabilities(model->scores(data.rows)).is_empty());
    CHECK_THAT(text(*model, "attention"), Catch::Contains("auto"));
    CHECK(number(*fit("{gaussian_bayes: {shrinkage: auto}}", data), "singular_classes") == 0);
  }
}

}  // namespace cleave::family
