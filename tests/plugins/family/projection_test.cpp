#include "fitting.hpp"

#include <cleave/errors.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

arma::mat directions_of(const std::string& wrapper, const Data& data) {
  return coefficients(*fit_wrapper(wrapper, data), data.rows.n_rows).head_rows(data.rows.n_rows);
}

double off_diagonal_share(const arma::mat& matrix) {
  return largest_gap(matrix, arma::diagmat(matrix)) / matrix.diag().max();
}

double gap_but_for_signs(const arma::mat& a, const arma::mat& b) {
  return largest_gap(a.each_row() % arma::sign(arma::sum(a % b, 0)), b);
}

// The leading eigenvectors of Q'AQ against Q'GQ, as unit vectors Q v.
arma::mat plain_directions(const arma::mat& a, const arma::mat& g, const arma::mat& q, std::size_t count) {
  const arma::mat whitened = q * arma::inv(arma::chol(arma::symmatu(q.t() * g * q)));
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, arma::mat(arma::symmatu(whitened.t() * a * whitened)));
  return arma::normalise(whitened * arma::fliplr(vectors.tail_cols(count)));
}

arma::mat span_of(const Data& data) {
  return arma::orth(data.rows.each_col() - arma::mean(data.rows, 1), 1e-8);
}

// Tall, tall with a constant and a dependent feature, and wide.
std::vector<Data> projection_shapes() {
  Data singular = blobs(60, 7, 4, 2);
  singular.rows.row(0).fill(5);
  singular.rows.row(3) = singular.rows.row(1) - 2 * singular.rows.row(2);
  return {blobs(60, 6, 4, 1), singular, blobs(16, 30, 4, 3)};
}

}  // namespace

TEST_CASE("pca gives scikit-learn's components on iris") {
  const Data iris = example("iris");
  const arma::mat wanted{{0.36138659, -0.08452251, 0.85667061, 0.3582892},
                         {0.65658877, 0.73016143, -0.17337266, -0.07548102}};
  CHECK(largest_gap(directions_of("{pca: {components: 2}}", iris), wanted.t()) < 1e-7);
  const ModelPtr by_share = fit_wrapper("{pca: {components: 0.95}}", iris);
  CHECK(number(*by_share, "pca.components") == 2);
  CHECK(number(*by_share, "pca.variance_share") == Approx(0.97768521));
  CHECK(arma::abs(arma::mean(by_share->scores(iris.rows), 1)).max() < 1e-12);
}

TEST_CASE("pca keeps the span of the rows by default") {
  for (const Data& data : projection_shapes()) {
    const arma::mat span = span_of(data);
    const arma::mat identity = arma::eye(span.n_rows, span.n_rows);
    CHECK(gap_but_for_signs(directions_of("pca", data),
                            plain_directions(arma::cov(data.rows.t()), identity, span, span.n_cols)) < 1e-8);
  }
}

TEST_CASE("lda_projection gives the known shares and direction on iris") {
  const Data iris = example("iris");
  const ModelPtr model = fit_wrapper("lda_projection", iris);
  CHECK(number(*model, "lda_projection.share_1") == Approx(0.991213).margin(1e-6));
  CHECK(number(*model, "lda_projection.share_2") == Approx(0.008787).margin(1e-6));
  const arma::mat w = directions_of("lda_projection", iris);
  const arma::vec known{0.8293776, 1.5344731, -2.2012117, -2.8104603};
  CHECK(largest_gap(arma::normalise(w.col(0)), -arma::normalise(known)) < 1e-7);
  CHECK(largest_gap(w.t() * iris.within_scatter() * w / 150, arma::eye(2, 2)) < 1e-10);
}

TEST_CASE("the nearest mean after lda_projection is fisher with equal priors") {
  for (const Data& data : projection_shapes()) {
    const arma::mat queries = blobs(200, data.rows.n_rows, 4, 9).rows;
    const ModelPtr projected = fit("[{lda_projection: {shrinkage: 0.3}}, nearest_mean]", data);
    const ModelPtr fisher = fit("{fisher: {shrinkage: 0.3, priors: equal}}", data);
    CHECK(projected->decide(projected->scores(queries)) == fisher->decide(fisher->scores(queries)));
  }
}

TEST_CASE("the trace criteria have their known values") {
  const auto criterion = [](const std::string& name, const std::string& constraint,
                            const std::string& table) {
    return number(
        *fit_wrapper("{" + name + ": {components: 2, constraint: " + constraint + "}}", example(table)),
        name + ".criterion");
  };
  CHECK(criterion("trace_ratio", "orthogonal", "iris") == Approx(23.763578).epsilon(1e-7));
  CHECK(criterion("trace_ratio", "uncorrelated", "iris") == Approx(15.060521).epsilon(1e-7));
  CHECK(criterion("trace_ratio", "orthogonal", "wine") == Approx(8.587918).epsilon(1e-7));
  CHECK(criterion("trace_ratio", "uncorrelated", "wine") == Approx(7.091889).epsilon(1e-7));
  CHECK(criterion("mmc", "orthogonal", "iris") == Approx(543.195415).epsilon(1e-8));
  CHECK(criterion("mmc", "uncorrelated", "iris") == Approx(282.736199).epsilon(1e-8));
}

TEST_CASE("the margin is 0 at the best trace ratio") {
  const Data data = blobs(300, GENERATE(7, 100), 4, GENERATE(1, 2));
  const double ratio = number(*fit_wrapper("trace_ratio", data), "trace_ratio.criterion");
  const ModelPtr margin = fit_wrapper("{mmc: {weight: " + Value(ratio).to_string() + "}}", data);
  CHECK(number(*margin, "mmc.criterion") == Approx(0).margin(1e-7));
}

TEST_CASE("a feature in huge units does not drown the others") {
  // Once a feature's unit is far above the others', making it larger still no longer changes the ratio.
  const auto ratio_with_scale = [](double scale) {
    Data wine = example("wine");
    wine.rows.row(7) *= scale;
    return number(*fit_wrapper("trace_ratio", wine), "trace_ratio.criterion");
  };
  CHECK(ratio_with_scale(1e13) == Approx(ratio_with_scale(1e4)));
}

TEST_CASE("mmc takes the generalised eigenvectors within the span") {
  for (const Data& data : projection_shapes()) {
    const arma::mat margin = data.between_scatter() - 2 * data.within_scatter();
    const arma::mat identity = arma::eye(arma::size(margin));
    CHECK(gap_but_for_signs(directions_of("{mmc: {weight: 2}}", data),
                            plain_directions(margin, identity, span_of(data), 3)) < 1e-8);
    const arma::mat g = arma::diagmat(arma::regspace(1, static_cast<double>(margin.n_rows))) + 0.5;
    const arma::mat w =
        directions_of("{mmc: {weight: 2, constraint: " + matrix_value(g).to_string() + "}}", data);
    CHECK(gap_but_for_signs(w, plain_directions(margin, g, span_of(data), 3)) < 1e-8);
  }
}

TEST_CASE("uncorrelated directions are the same for both criteria and every weight") {
  for (const Data& data : projection_shapes()) {
    const arma::mat w = directions_of("{trace_ratio: {constraint: uncorrelated}}", data);
    CHECK(off_diagonal_share(w.t() * arma::cov(data.rows.t()) * w) < 1e-10);
    CHECK(largest_gap(arma::sum(arma::square(w), 0), arma::ones(1, 3)) < 1e-10);
    CHECK(largest_gap(w, directions_of("{mmc: {constraint: uncorrelated, weight: 7}}", data)) < 1e-10);
  }
}

TEST_CASE("orthogonal directions score highest while their eigenvalues are not negative") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Data data = blobs(60, 8, 3, seed);
    REQUIRE(arma::eig_sym(arma::symmatu(data.between_scatter() - 0.02 * data.within_scatter())).eval()(6) >=
            0);
    CHECK(number(*fit_wrapper("{mmc: {weight: 0.02}}", data), "mmc.criterion") >=
          number(*fit_wrapper("{mmc: {weight: 0.02, constraint: uncorrelated}}", data), "mmc.criterion"));
  }
}

TEST_CASE("directions without spread inside the classes come first") {
  // 16 rows in 4 classes leave S_w a rank of 12: its null space has 3 dimensions, or 1 with 13 features.
  const std::size_t features = GENERATE(30, 13);
  const Data data = blobs(16, features, 4, 5);
  const arma::mat span = span_of(data);
  const arma::mat z = span * arma::null(span.t() * data.within_scatter() * span, 1e-9);
  REQUIRE(z.n_cols == (features == 30 ? 3 : 1));
  const arma::mat wanted =
      plain_directions(data.between_scatter(), arma::eye(features, features), z, z.n_cols);

  const arma::mat uncorrelated = directions_of("{mmc: {constraint: uncorrelated}}", data);
  CHECK(gap_but_for_signs(uncorrelated.head_cols(z.n_cols), wanted) < 1e-8);
  CHECK(off_diagonal_share(uncorrelated.t() * arma::cov(data.rows.t()) * uncorrelated) < 1e-10);
  CHECK(gap_but_for_signs(directions_of("{trace_ratio: {components: 1}}", data), wanted.col(0)) < 1e-8);
  const std::string attention = text(*fit_wrapper("trace_ratio", data), "attention");
  CHECK((attention.find("infinite") != std::string::npos) == (features == 30));
}

TEST_CASE("the first class is on the negative side of each discriminant direction") {
  const std::string wrapper = GENERATE("lda_projection", "mmc", "trace_ratio");
  for (const Data& data : projection_shapes()) {
    CHECK(arma::mean(fit_wrapper(wrapper, data)->scores(data.rows_of(0)), 1).max() < 0);
  }
}

TEST_CASE("too many components are infeasible, never clamped") {
  const std::string name = GENERATE("pca", "lda_projection", "mmc", "trace_ratio");
  Data data = blobs(40, 4, 4, 1);
  CHECK_THROWS_AS(chain("[{" + name + ": {components: 5}}, mse]")->check(data.shape()), Infeasible);
  data.rows.rows(2, 3) = data.rows.rows(0, 1).eval();
  CHECK_THROWS_AS(fit_wrapper("{" + name + ": {components: 3}}", data), Infeasible);
  CHECK(number(*fit_wrapper(name, data), name + ".components") == 2);
}

TEST_CASE("senseless projection parameters are refused") {
  CHECK_THROWS_AS(chain("[{pca: {components: 2.5}}, mse]"), InputError);
  CHECK_THROWS_AS(chain("[{mmc: {constraint: [[1, 2], [2, 1]]}}, mse]"), InputError);
  CHECK_THROWS_AS(chain("[{mmc: {constraint: [[1, 0], [0, 1]]}}, mse]")->check({50, 3, 2}), Infeasible);
}

}  // namespace cleave::family
