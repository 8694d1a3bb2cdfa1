#include <cleave/covariance.hpp>
#include <cleave/random.hpp>
#include <cleave/training.hpp>

#include <catch2/catch.hpp>

#include <array>
#include <numeric>

namespace cleave {
namespace {

arma::mat normal_matrix(std::size_t rows, std::size_t columns, Random& random) {
  arma::mat matrix(rows, columns);
  for (double& value : matrix) value = random.normal();
  return matrix;
}

Table table_of(const arma::mat& rows, std::size_t classes) {
  Table table;
  table.values = Matrix(rows.n_rows, std::vector<double>(rows.begin(), rows.end()));
  for (std::size_t k = 0; k < classes; ++k) table.classes.push_back("c" + std::to_string(k));
  for (std::size_t i = 0; i < rows.n_cols; ++i) table.labels.push_back(static_cast<ClassId>(i / 2 % classes));
  return table;
}

Parts interleaved_parts(std::size_t rows, std::size_t count) {
  Parts parts;
  for (std::size_t part = 0; part < count; ++part) {
    for (std::size_t row = part; row < rows; row += count) parts.rows.push_back(static_cast<RowId>(row));
    parts.starts.push_back(parts.rows.size());
  }
  return parts;
}

double relative_gap(const arma::mat& found, const arma::mat& expected) {
  const arma::mat gaps = arma::abs(found - expected);
  return gaps.max() / std::max(arma::mat(arma::abs(expected)).max(), 1e-300);
}

arma::mat weighted_scatter(arma::mat rows, const arma::vec& weights) {
  rows.each_col() -= arma::vec(rows * weights / arma::accu(weights));
  return rows * arma::diagmat(weights) * rows.t();
}

// Compares a sample's moments with the textbook's, computed from its own rows.
void check_moments(const Sample& sample, double tolerance = 1e-11) {
  const arma::mat rows = sample.rows();
  const arma::ivec labels = arma::conv_to<arma::ivec>::from(sample.labels());
  arma::mat within(rows.n_rows, rows.n_rows);
  for (ClassId k = 0; k < static_cast<ClassId>(sample.classes()); ++k) {
    const arma::mat members = rows.cols(arma::find(labels == k));
    const arma::vec weights = sample.weights()(arma::find(labels == k));
    const arma::mat scatter = weighted_scatter(members, weights);
    within += scatter;
    REQUIRE(sample.class_rows()[k] == members.n_cols);
    REQUIRE(sample.class_counts()[k] == Approx(arma::accu(weights)).epsilon(1e-13));
    REQUIRE(relative_gap(sample.class_means().col(k), members * weights / arma::accu(weights)) < tolerance);
    REQUIRE(relative_gap(sample.class_scatter(k), scatter) < tolerance);
  }
  const arma::mat total = weighted_scatter(rows, sample.weights());
  REQUIRE(relative_gap(sample.within_scatter(), within) < tolerance);
  REQUIRE(relative_gap(sample.within_squares(), within.diag()) < tolerance);
  REQUIRE(relative_gap(sample.total_scatter(), total) < tolerance);
  REQUIRE(relative_gap(sample.total_squares(), total.diag()) < tolerance);
}

TEST_CASE("every route gives the textbook's moments") {
  const std::uint64_t seed = GENERATE(range(0U, 12U));
  const bool reuse = GENERATE(true, false);
  Random random(seed);
  const std::size_t features = seed % 4 == 0 ? 33 : 1 + random.below(9);
  const std::size_t rows = seed % 4 == 0 ? 900 : 40 + random.below(300);
  const std::size_t folds = std::array<std::size_t, 4>{3, 10, 37, rows}[seed % 4];
  arma::mat values = normal_matrix(features, rows, random) + 3;
  if (seed % 4 == 0) values = arma::round(20 * values);  // multiplied as integers
  Table table = table_of(values, 3);
  for (std::size_t i = 0; i < rows && seed % 3 != 0; ++i)
    table.weights.push_back(1.5 * static_cast<double>(random.below(3)));
  const std::size_t left_out = random.below(folds);
  const TrainingSet training =
      Partition(LabelledRows(table, reuse), interleaved_parts(rows, folds)).without(left_out, 0);
  const Sample& sample = training.sample();
  CAPTURE(seed, reuse);

  std::vector<RowId> expected;
  for (RowId row = 0; row < rows; ++row) {
    if (row % folds != left_out && (table.weights.empty() || table.weights[row] > 0)) expected.push_back(row);
  }
  REQUIRE(sample.row_ids() == expected);
  REQUIRE(relative_gap(sample.rows(), values.cols(arma::conv_to<arma::uvec>::from(expected))) == 0);
  const Sample scaled =
      sample.mapped(Affine::diagonal(normal_matrix(features, 1, random), sample.mean() + 1));
  const Sample turned = scaled.mapped(Affine::dense(normal_matrix(features, 11, random), {}, arma::ones(11)));
  const Sample chosen = turned.mapped(Affine::selection(11, {0, 1, 2, 4, 5, 9, 10}));
  const Sample first = scaled.mapped(Affine::selection(features, {0}));
  const Sample balanced = sample.weighted_by_class({0.5, 3, 1});
  const Sample uneven = balanced.weighted(arma::linspace(0, 2, sample.size()));
  const std::size_t size = sample.size();
  const TrainingSet inner_training =
      Partition(LabelledRows(balanced), {sample.row_ids(), {0, size / 3, size / 2, size}}).without(1, 0);
  for (const Sample& view :
       {sample, scaled, turned, chosen, first, balanced, uneven, inner_training.sample()}) {
    check_moments(view);
    check_moments(view.select(std::array{2, 0}));
    check_moments(view.against_rest(1));
    check_moments(view.against_rest(1).weighted_by_class({2, 7}));
  }
}

TEST_CASE("many rows give the same moments to the last bit, whichever is asked for first") {
  Random random(4);
  const Table table = table_of(normal_matrix(100, 24000, random) + 3, 3);
  const auto training = [&] {
    return Partition(LabelledRows(table, true), interleaved_parts(24000, 2)).without(0, 0);
  };
  const TrainingSet scatter_first = training();
  const TrainingSet means_first = training();
  const arma::mat& scatter = scatter_first.sample().within_scatter();
  CHECK(relative_gap(means_first.sample().class_means(), scatter_first.sample().class_means()) == 0);
  CHECK(relative_gap(means_first.sample().within_scatter(), scatter) == 0);
  check_moments(scatter_first.sample());
}

TEST_CASE("an offset or an outlier in another fold costs no digits") {
  Random random(1);
  const arma::mat values = arma::round(1024 * normal_matrix(4, 200, random)) / 1024;
  arma::mat awkward = values + 1e9;
  awkward(2, 7) = 1e15;
  const auto scatter = [](const arma::mat& rows) {
    return Partition(LabelledRows(table_of(rows, 2), true), interleaved_parts(200, 10))
        .without(7, 0)
        .sample()
        .within_scatter();
  };
  CHECK(relative_gap(scatter(awkward), scatter(values)) < 1e-7);
}

TEST_CASE("a missing number takes the mean of the training rows alone") {
  const double gap = arma::datum::nan;
  const Table table = table_of({{1, 3, gap, 8, 100, gap}, {gap, gap, gap, gap, 5, 6}}, 2);
  const TrainingSet training(LabelledRows(table, true), {0, 1, 2, 3}, 0);
  CHECK(relative_gap(training.sample().rows(), arma::mat{{1, 3, 4, 8}, {0, 0, 0, 0}}) == 0);
  CHECK(relative_gap(training.gather(std::array<RowId, 1>{5}), arma::vec{4, 6}) == 0);
}

TEST_CASE("a sample can be drawn from with repeats") {
  Random random(5);
  const arma::mat values = normal_matrix(3, 6, random);
  const Sample sample(values, {0, 0, 0, 1, 1, 1});
  const Sample drawn = sample.subset(std::array<std::uint32_t, 5>{4, 0, 4, 2, 3});
  CHECK(drawn.labels() == std::vector<ClassId>{1, 0, 1, 0, 1});
  check_moments(drawn);
  CHECK(drawn.weighted({1, 1, 3, 1, 0}).class_counts()[1] == 4);
  CHECK(Partition(LabelledRows(drawn), {{0, 4, 4, 2, 3}, {0, 3, 5}}).without(1, 0).sample().row_ids() ==
        std::vector<RowId>{0, 4, 4});
  CHECK_THROWS(sample.subset(std::array<std::uint32_t, 2>{0, 1}));
}

TEST_CASE("a class with no training row is left out of the sample") {
  const TrainingSet training(LabelledRows(table_of(arma::mat{{1, 2, 3, 4, 5, 6}}, 3), true), {0, 1, 4, 5}, 0);
  CHECK(training.classes() == std::vector<ClassId>{0, 2});
  CHECK(training.sample().class_name(1) == "c2");
  check_moments(training.sample());
}

TEST_CASE("a class whose rows weigh nothing is left out, and the others keep their costs") {
  Table table = table_of(arma::mat{{1, 2, 3, 4, arma::datum::nan, 6}}, 3);
  table.weights = {1, 3, 0, 0, 1, 2};
  table.costs = {0, 1, 2, 3, 0, 4, 5, 6, 0};
  const TrainingSet training(LabelledRows(table, true), {0, 1, 2, 3, 4, 5}, 0);
  CHECK(training.classes() == std::vector<ClassId>{0, 2});
  CHECK(training.sample().size() == 4);
  CHECK(training.sample().total_weight() == 7);
  CHECK(training.sample().rows()(0, 2) == Approx(19.0 / 6));
  CHECK(relative_gap(training.sample().costs(), {{0, 2}, {5, 0}}) == 0);
  CHECK_THROWS_WITH(TrainingSet(LabelledRows(table, true), {2, 3}, 0), Catch::Contains("weight 0"));

  table.weights.clear();
  const TrainingSet all(LabelledRows(table, true), {0, 1, 2, 3, 4, 5}, 0);
  CHECK(relative_gap(all.sample().against_rest(1).costs(), {{0, 3.5}, {3.5, 0}}) == 0);
}

TEST_CASE("a text value that no training row has is no feature, in inner folds too") {
  Table table = table_of({{1, 2, 4, 3, 5, 9}, {0, 0, 0, 0, 0, 1}, {0, 0, 0, 0, 0, 0}, {1, 0, 0, 0, 0, 0}}, 2);
  table.value_features = {1, 3};
  const TrainingSet training(LabelledRows(table, GENERATE(true, false)), {0, 1, 2, 3, 4}, 0);
  REQUIRE(training.features() == std::vector<std::uint32_t>{0, 2, 3});
  check_moments(training.sample());
  const ModelPtr model = linear_model(arma::vec{1, 10, 100}, {0});
  CHECK(training.scores(*model, std::array<RowId, 1>{5})[0] == 9);
  CHECK(training.lift(model)->scores(arma::vec{9, 1, 0, 1})[0] == 109);

  const Sample scaled = training.sample().mapped(Affine::diagonal({2, 2, 2}, {1, 1, 1}));
  CHECK(scaled.feature_names() == std::vector<std::string>{"x1", "x3", "x4"});
  const Partition inner(LabelledRows(scaled), {{0, 2, 1, 3, 4}, {0, 2, 5}});
  CHECK(inner.without(0, 0).features() == std::vector<std::uint32_t>{0, 1});
  CHECK(inner.without(1, 0).features() == std::vector<std::uint32_t>{0, 1, 2});
}

TEST_CASE("the span of wide rows keeps their distances, and lifts a model back") {
  const bool is_weighted = GENERATE(false, true);
  Random random(2);
  arma::mat values = normal_matrix(60, 20, random);
  std::size_t rank = 14;
  SECTION("plain rows") {}
  SECTION("a repeated row") {
    values.col(3) = values.col(2);
    rank = 13;
  }
  SECTION("a test row far away") { values.col(0) *= 1e12; }
  SECTION("one feature in far larger units") { values.row(5) *= 1e9; }
  Table table = table_of(values, 2);
  if (is_weighted) table.weights = arma::conv_to<std::vector<double>>::from(arma::linspace(0.5, 9, 20));
  const TrainingSet training = Partition(LabelledRows(table, true), interleaved_parts(20, 4)).without(0, 0);
  const RowSpan span = training.sample().span();
  REQUIRE(span.sample().features() == rank);

  const arma::mat basis = span.lift_directions(arma::eye(rank, rank));
  CHECK(relative_gap(basis.t() * basis, arma::eye(rank, rank)) < 1e-9);
  CHECK(relative_gap(basis * span.sample().rows(),
                     training.sample().rows().each_col() - training.sample().mean()) < 1e-9);

  const arma::vec weights = normal_matrix(rank, 1, random);
  const ModelPtr model = span.lift(linear_model(weights, {0.5}));
  const std::array<RowId, 3> test{4, 8, 12};
  const arma::mat expected =
      (basis * weights).t() * (training.gather(test).each_col() - training.sample().mean()) + 0.5;
  CHECK(relative_gap(training.scores(*model, test), expected) < 1e-9);
  CHECK(relative_gap(Loader().model(model->save())->scores(training.gather(test)),
                     model->scores(training.gather(test))) == 0);
}

TEST_CASE("a dense map's outputs do not depend on their neighbours") {
  Random random(3);
  const std::size_t outputs = GENERATE(1U, 4U, 5U, 19U);
  arma::mat directions = normal_matrix(23, outputs, random);
  directions.col(outputs - 1) = directions.col(0);
  const arma::vec centre = normal_matrix(23, 1, random);
  const arma::mat rows = normal_matrix(23, 31, random);
  const Affine map = Affine::dense(directions, centre);
  const arma::mat mapped = map.apply(rows);
  CHECK(relative_gap(mapped, directions.t() * (rows.each_col() - centre)) < 1e-13);
  CHECK(relative_gap(mapped.row(outputs - 1), mapped.row(0)) == 0);
  for (std::size_t i = 0; i < rows.n_cols; ++i)
    REQUIRE(relative_gap(map.apply(rows.col(i)), mapped.col(i)) == 0);
}

TEST_CASE("a scan finds gaps, infinities and small integers, whatever the number type") {
  const std::array<std::uint8_t, 4> bytes{0, 255, 7, 9};
  const Matrix narrow(
      2, {Matrix::Part{nullptr, std::as_bytes(std::span(bytes)).data(), NumberType::u8, 2, 2, 1}});
  const auto of_doubles = [](std::vector<double> numbers) { return Matrix(2, std::move(numbers)).scan(); };
  CHECK(narrow.scan().small_integers);
  CHECK(narrow.scan().hash == of_doubles({0, 255, 7, 9}).hash);
  CHECK_FALSE(narrow.scan().hash == of_doubles({0, 255, 9, 7}).hash);
  CHECK_FALSE(of_doubles({0, 256, 7, 9}).small_integers);
  CHECK_FALSE(of_doubles({0, 1, 7.5, 9}).small_integers);
  CHECK_FALSE(of_doubles({0, 1, 0x1p32, 9}).small_integers);
  const Matrix::Scan broken = of_doubles({0, arma::datum::nan, arma::datum::inf, 9});
  CHECK(broken.missing == 1);
  CHECK(broken.first_infinite.value().row == 1);
}

}  // namespace
}  // namespace cleave
