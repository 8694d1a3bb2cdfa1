#include <cleave/random.hpp>
#include <cleave/routes.hpp>
#include <cleave/training.hpp>

#include <catch2/catch.hpp>

#include <numeric>

namespace cleave::routes_test {
namespace {

Table random_table(std::size_t rows, std::size_t features, bool is_weighted) {
  Random random(1);
  std::vector<double> cells(rows * features);
  for (double& cell : cells) cell = static_cast<double>(random.below(200));
  Table table;
  table.values = Matrix(features, std::move(cells));
  table.classes = {"a", "b"};
  for (std::size_t i = 0; i < rows; ++i) {
    table.labels.push_back(static_cast<ClassId>(i % 2));
    if (is_weighted) table.weights.push_back(i % 3 == 0 ? 0.7 : 2);
  }
  return table;
}

Partition in_blocks(const Table& table, std::size_t blocks, bool reuse = true) {
  Parts parts{std::vector<RowId>(table.rows())};
  std::iota(parts.rows.begin(), parts.rows.end(), 0);
  for (std::size_t part = 1; part <= blocks; ++part) parts.starts.push_back(table.rows() * part / blocks);
  return {LabelledRows(table, reuse), std::move(parts)};
}

// How often `work` takes a route.
template <class Work>
std::size_t uses(Route route, const Work& work) {
  const std::size_t before = times_taken(route);
  work();
  return times_taken(route) - before;
}

}  // namespace

TEST_CASE("folds multiply each row once, with weights and class weights too") {
  const Table table = random_table(600, 5, GENERATE(false, true));
  const bool by_class = GENERATE(false, true);
  const std::size_t blocks = GENERATE(3U, 10U, 30U);
  const auto rows_read = [&](bool reuse) {
    const Partition folds = in_blocks(table, blocks, reuse);
    return uses(Route::rows_multiplied, [&] {
      for (std::size_t fold = 0; fold < blocks; ++fold)
        folds.without(fold, 0)
            .sample()
            .weighted_by_class({1, by_class ? 2.0 + static_cast<double>(fold) : 1})
            .within_scatter();
    });
  };
  CHECK(rows_read(true) == 600);
  CHECK(rows_read(false) == 600 * (blocks - 1));
}

TEST_CASE("training on ever more of the past is a running sum") {
  const Table table = random_table(600, 5, GENERATE(false, true));
  const std::size_t blocks = GENERATE(6U, 40U);
  const Partition past = in_blocks(table, blocks);
  const Partition plain = in_blocks(table, blocks, false);
  std::vector<std::uint32_t> parts;
  std::size_t rows_read = 0;
  for (std::uint32_t part = 0; part < blocks; ++part) {
    parts.push_back(part);
    arma::mat scatter;
    rows_read += uses(Route::rows_multiplied, [&] { scatter = past.of(parts, 0).sample().within_scatter(); });
    REQUIRE(arma::approx_equal(scatter, plain.of(parts, 0).sample().within_scatter(), "absdiff", 1e-6));
  }
  CHECK(rows_read == 600);
}

TEST_CASE("small integers are multiplied as such under a few different weights") {
  const Table table = random_table(900, 40, true);
  const Partition whole = in_blocks(table, 1);
  const Sample sample = whole.of(std::vector<std::uint32_t>{0}, 0).sample();
  CHECK(uses(Route::small_integers, [&] { sample.within_scatter(); }) == 1);
  const Sample uneven = sample.weighted(arma::linspace(1, 1 + 1e-12, 900));
  CHECK(uses(Route::small_integers, [&] { uneven.within_scatter(); }) == 0);
  CHECK(arma::approx_equal(sample.within_scatter(), uneven.within_scatter(), "absdiff", 1e-4));
}

TEST_CASE("rows that are mostly 0 give the same scatter from their other cells") {
  Random random(2);
  arma::mat rows(150, 700);
  std::vector<ClassId> labels;
  for (std::size_t i = 0; i < rows.n_cols; ++i) {
    labels.push_back(static_cast<ClassId>(i % 2));
    rows(0, i) = 1e6 + random.normal();
    rows(1, i) = labels[i];
    for (std::size_t count = i < 600 ? 1 : 99; count > 0; --count) rows(2 + random.below(148), i) = 1;
  }
  const arma::vec weights = arma::linspace(1, 3, rows.n_cols);
  const Sample sample = Sample(rows, labels).weighted(weights);
  CHECK(uses(Route::sparse_rows, [&] { sample.within_scatter(); }) == 1);
  for (std::size_t i = 0; i < rows.n_cols; ++i) rows.col(i) -= sample.class_means().col(i % 2);
  CHECK(arma::approx_equal(sample.within_scatter(), arma::mat(rows.each_row() % weights.t()) * rows.t(),
                           "absdiff", 1e-7));
  CHECK(sample.within_scatter()(1, 1) == 0);
}

TEST_CASE("a selection of a few features forms no scatter of them all") {
  const TrainingSet training = in_blocks(random_table(200, 10, false), 4).without(0, 0);
  const auto scatter_of = [&](std::vector<std::uint32_t> columns) {
    training.sample().mapped(Affine::selection(10, std::move(columns))).within_scatter();
  };
  CHECK(uses(Route::merged_scatter, [&] { scatter_of({1, 7}); }) == 0);
  CHECK(uses(Route::selected_scatter, [&] { scatter_of({0, 1, 2, 3, 5, 8}); }) == 1);
}

TEST_CASE("the memory estimate counts the scatters that parts keep") {
  const RoutePolicy& policy = route_policy();
  const std::size_t rows = GENERATE(300U, 5000U, 60000U);
  const std::size_t features = GENERATE(20U, 200U, 5000U);
  const std::size_t parts = GENERATE(2U, 10U, 24U, 100U);
  const Shape shape{rows - rows / parts, features, 2};
  const bool are_kept = features <= shape.rows && policy.keeps_scatter(rows / parts, rows, features, 2);
  CAPTURE(rows, features, parts);
  CHECK(policy.shared_bytes(shape, parts) >= (are_kept ? parts : 1) * scatter_bytes(shape));
}

}  // namespace cleave::routes_test
