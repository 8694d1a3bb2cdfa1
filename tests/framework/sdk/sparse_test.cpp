#include <cleave/random.hpp>
#include <cleave/routes.hpp>
#include <cleave/sample.hpp>
#include <cleave/scaling.hpp>
#include <cleave/sparse_algebra.hpp>

#include <catch2/catch.hpp>

#include <numeric>

namespace cleave {
namespace {

// Mostly zeros, but for a column far from the origin, a constant one and one that marks a class.
arma::mat mostly_zeros(std::size_t features, std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  arma::mat cells(features, rows);
  for (double& cell : cells) cell = random.below(40) == 0 ? random.normal() : 0;
  for (std::size_t i = 0; i < rows; ++i) {
    cells(1, i) = 1e9 + random.normal();
    cells(2, i) = 0.1;
    cells(3, i) = i % 3 == 1 ? 0.7 : 0;
  }
  return cells;
}

SparseRows listed(const arma::mat& cells) { return {cells.n_rows, std::span(cells.memptr(), cells.n_elem)}; }

arma::mat in_full(const SparseRows& rows) {
  std::vector<RowId> all(rows.rows());
  std::iota(all.begin(), all.end(), 0);
  arma::mat cells(rows.columns(), rows.rows());
  rows.gather(all, cells.memptr());
  return cells;
}

std::vector<ClassId> three_classes(std::size_t rows) {
  std::vector<ClassId> labels(rows);
  for (std::size_t i = 0; i < rows; ++i) labels[i] = static_cast<ClassId>(i % 3);
  return labels;
}

bool alike(const arma::mat& a, const arma::mat& b, double tolerance) {
  return arma::approx_equal(a, b, "both", tolerance, tolerance);
}

}  // namespace

TEST_CASE("sparse rows are subset, selected, turned and spelled out as a matrix is") {
  const arma::mat cells = mostly_zeros(30, 50, 1);
  const arma::vec shift = arma::regspace(0, 29);
  const SparseRows rows = listed(cells).shifted({shift.begin(), shift.end()});
  const arma::mat full = cells.each_col() + shift;
  CHECK(alike(in_full(rows), full, 0));
  CHECK(alike(in_full(rows.subset(std::vector<RowId>{7, 2, 7})), full.cols(arma::uvec{7, 2, 7}), 0));
  CHECK(
      alike(in_full(rows.select(std::vector<std::uint32_t>{1, 4, 29})), full.rows(arma::uvec{1, 4, 29}), 0));
  CHECK(alike(in_full(rows.select(std::vector<std::uint32_t>{9, 3, 9})), full.rows(arma::uvec{9, 3, 9}), 0));
  CHECK(alike(in_full(rows.transposed()), cells.t(), 0));
  const SparseRows spelled = rows.spelled_out(std::vector<std::uint32_t>{3, 29});
  CHECK(alike(in_full(spelled), full, 0));
  CHECK(spelled.shift()[29] == 0);
  CHECK_THROWS(rows.select(std::vector<std::uint32_t>{30}));
}

TEST_CASE("maps of sparse rows keep the digits of a column far from the origin") {
  const arma::mat cells = mostly_zeros(60, 90, 2);
  const Affine scaling = standardizing_map(Sample(cells, three_classes(90)));
  const SparseRows scaled = scaling.apply_sparse(listed(cells));
  CHECK(alike(in_full(scaled), scaling.apply(cells), 1e-13));
  CHECK(scaled.nonzeros() == listed(cells).nonzeros());

  const Affine functions = Affine::dense(arma::cos(arma::mat(arma::reshape(arma::regspace(1, 120), 60, 2))),
                                         scaling.centre(), {1, 2});
  CHECK(alike(functions.apply(listed(cells)), functions.apply(cells), 1e-12));
  const arma::mat residuals = cells.each_col() - scaling.centre();
  const arma::mat amounts = cells.rows(4, 20).t();
  CHECK(alike(combine_rows(centred(listed(cells), scaling.centre()), amounts), residuals * amounts, 1e-12));
}

TEST_CASE("a sparse sample has the moments of the same rows in full") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const arma::mat cells = mostly_zeros(150, 400, seed);
  Sample dense(cells, three_classes(400));
  Sample sparse(listed(cells), three_classes(400));
  if (seed > 1) {
    const arma::vec weights = 1.5 + arma::sin(arma::regspace(1, 400));
    dense = dense.weighted(weights);
    sparse = sparse.weighted(weights);
  }
  if (seed > 2) {
    const Affine scaling = standardizing_map(dense);
    dense = dense.mapped(scaling);
    sparse = sparse.mapped(scaling);
  }
  REQUIRE(sparse.is_sparse());
  CHECK(alike(sparse.class_means(), dense.class_means(), 1e-6));
  CHECK(alike(sparse.total_squares(), dense.total_squares(), 1e-6));
  CHECK(alike(sparse.within_squares(), dense.within_squares(), 1e-6));
  CHECK(sparse.total_squares()[2] == 0);
  CHECK(sparse.within_squares()[3] == 0);

  arma::mat residuals = dense.rows();
  for (std::size_t i = 0; i < residuals.n_cols; ++i)
    residuals.col(i) = (residuals.col(i) - dense.class_means().col(i % 3)) * std::sqrt(dense.weights()[i]);
  const std::size_t before = times_taken(Route::sparse_rows);
  CHECK(alike(sparse.within_scatter(), residuals * residuals.t(), 1e-4));
  CHECK(times_taken(Route::sparse_rows) > before);
}

TEST_CASE("the span of wide sparse rows keeps their distances") {
  const arma::mat cells = mostly_zeros(500, 30, 4);
  const RowSpan span = Sample(listed(cells), three_classes(30)).span();
  const arma::mat coordinates = span.sample().rows();
  const arma::mat differences = cells.each_col() - cells.col(0);
  // The mean of the far column is itself rounded by 1e-7.
  CHECK(arma::abs(span.lift_directions(coordinates.each_col() - coordinates.col(0)) - differences).max() <
        1e-5);
}

}  // namespace cleave
