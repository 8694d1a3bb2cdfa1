#include "scatter_methods.hpp"

#include <cleave/random.hpp>
#include <cleave/routes.hpp>

#include <fmt/core.h>
#include <catch2/catch.hpp>

namespace cleave::family::scatter {
namespace {

// A start in Unix seconds, a duration that tells the classes apart, and a third feature. Then text, one-hot.
Data durations(std::size_t values) {
  Random random(1);
  Data data{arma::mat(3 + values, 300), {}};
  for (std::size_t i = 0; i < 300; ++i) {
    data.labels.push_back(static_cast<ClassId>(i % 3));
    data.rows(0, i) = static_cast<double>(1'500'000'000 + random.below(300'000'000));
    data.rows(1, i) = static_cast<double>(random.below(60) + i % 3 * 40);
    data.rows(2, i) = random.normal();
    if (values > 0) data.rows(3 + random.below(values), i) = 1;
  }
  return data;
}

Data with_end_times(Data data) {
  data.rows.row(1) += data.rows.row(0);
  return data;
}

arma::mat first_fold_scores(const std::string& method, const Data& data) {
  const Partition folds = in_blocks(table_of(data), 5);
  const TrainingSet training = folds.without(0, 0);
  const ModelPtr model = chain(method)->fit(training.sample());
  return comparable(*model, training.scores(*model, folds.parts()[0]));
}

}  // namespace

TEST_CASE("start and end times give the model that start and duration do") {
  const std::size_t values = GENERATE(0U, 3U);
  const Data data = durations(values);
  for (const std::string method :
       {"fisher", "mse", "{mse: {solver: gradient}}", "gaussian_bayes", "one_vs_one, fisher",
        "one_vs_rest, mse", "lda_projection, fisher", "pca, fisher", "pca, gaussian_bayes",
        "{mmc: {constraint: uncorrelated}}, fisher"}) {
    for (const std::string first : {"", "standardize, "}) {
      const std::string stages = fmt::format("[{}{}]", first, method);
      CAPTURE(values, stages);
      // A singular class covariance has a determinant that depends on the basis.
      if (values > 0 && method == "gaussian_bayes") continue;
      CHECK(relative_gap(first_fold_scores(stages, with_end_times(data)), first_fold_scores(stages, data)) <
            1e-5);
    }
  }
}

TEST_CASE("a copy of the start changes no score") {
  Data data = with_end_times(durations(0));
  data.rows.head_rows(2) *= 1000;
  const Data copied{arma::join_cols(data.rows, data.rows.row(0)), data.labels};
  for (const std::string method : {"fisher", "mse", "[standardize, mse]", "gaussian_bayes"}) {
    CAPTURE(method);
    const auto differences = [&](const Data& rows) {
      return arma::mat(arma::diff(first_fold_scores(method, rows)));
    };
    CHECK(relative_gap(differences(copied), differences(data)) < 1e-5);
  }
}

TEST_CASE("a singular class covariance keeps the direction between start and end") {
  const Data data = with_end_times(durations(3));
  CHECK(accuracy(*fit("gaussian_bayes", data), data) > 0.7);
  CHECK(accuracy(*fit("[trace_ratio, fisher]", data), data) > 0.7);
}

TEST_CASE("a row of sentinels leaves ridge regression as QR finds it") {
  Data data = blobs(200, 4, 2, 3);
  data.rows.col(5).fill(99999999);
  const double ridge = GENERATE(0.0, 1.0);
  const arma::vec mean = arma::mean(data.rows, 1);
  const arma::mat centred = data.rows.each_col() - mean;
  const arma::vec weights =
      arma::solve(arma::join_cols(centred.t(), std::sqrt(ridge) * arma::eye(4, 4)),
                  arma::join_cols(data.signs().t(), arma::zeros(4)), arma::solve_opts::no_approx);
  const ModelPtr model = fit(fmt::format("{{mse: {{ridge: {}}}}}", ridge), data);
  CHECK(largest_gap(model->scores(data.rows), weights.t() * centred) < 1e-6);
}

TEST_CASE("a sentinel in one class leaves another's Gaussian as it was") {
  const std::string shrinkage = GENERATE("0", "0.1");
  const std::size_t features = shrinkage == "0" ? 4 : GENERATE(4U, 200U);
  const Data clean = blobs(90, features, 3, 4);
  Data spoilt = clean;
  spoilt.rows.col(2).fill(99999999);
  const auto first_two = [&](const Data& data) {
    return arma::mat(
        fit("{gaussian_bayes: {shrinkage: " + shrinkage + "}}", data)->scores(clean.rows).rows(0, 1));
  };
  CAPTURE(shrinkage, features);
  CHECK(relative_gap(first_two(spoilt), first_two(clean)) < 1e-7);
}

TEST_CASE("closed forms for leave-one-out keep a direction that moments lose") {
  Data data = with_end_times(durations(GENERATE(0U, 3U)));
  if (GENERATE(false, true)) {
    data = blobs(300, 4, 3, 5);
    data.rows.col(11).fill(99999999);
  }
  const Partition singles = in_blocks(table_of(data), 300);
  const TrainingSet all(singles.data(), first_rows(300), 0);
  for (const std::string method : {"fisher", "mse", "{mse: {ridge: 1}}"}) {
    const auto classifier = bare_classifier(method);
    const arma::mat scores = all.left_out_scores(*classifier->leave_one_out(all.sample()), first_rows(20));
    for (const RowId row : first_rows(20)) {
      CAPTURE(method, row);
      if (row == 11 && !scores.col(row).is_finite()) continue;
      const TrainingSet rest = singles.without(row, 0);
      const ModelPtr model = classifier->fit(rest.sample());
      REQUIRE(relative_gap(comparable(*model, scores.col(row)),
                           comparable(*model, rest.scores(*model, {&row, 1}))) < 1e-5);
    }
  }
}

TEST_CASE("one-hot text is confirmed to be dependent once, and never sent back to the rows") {
  const std::string method = GENERATE("fisher", "[standardize, mse]", "[pca, fisher]", "gaussian_bayes");
  const Partition folds = in_blocks(table_of(durations(4)), 10);
  const std::size_t roots = times_taken(Route::root_of_rows);
  const std::size_t probed = times_taken(Route::rows_probed);
  for (std::size_t fold = 0; fold < 10; ++fold) chain(method)->fit(folds.without(fold, 0).sample());
  CAPTURE(method);
  CHECK(times_taken(Route::root_of_rows) == roots);
  CHECK(times_taken(Route::rows_probed) == probed + 300);
}

TEST_CASE("a difference in a few rows is not taken for a dependency that the others confirm") {
  Data data = durations(0);
  data.rows.row(1).zeros();
  for (std::size_t i = 2; i < 60; i += 3) data.rows(1, i) = 60;
  const Partition folds = in_blocks(table_of(with_end_times(data)), 5);
  CHECK(number(*chain("mse")->fit(folds.without(0, 0).sample()), "rank") == 2);
  CHECK(number(*chain("mse")->fit(folds.without(1, 0).sample()), "rank") == 3);
}

}  // namespace cleave::family::scatter
