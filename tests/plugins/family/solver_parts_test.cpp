#include "fitting.hpp"

#include <cleave/design.hpp>
#include <cleave/hessians.hpp>
#include <cleave/preconditioner.hpp>
#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

solvers::LossAt loss_at(const solvers::Loss& loss, const arma::mat& values) {
  solvers::LossAt found;
  loss.move(values, values, 0, found);
  return found;
}

// Enough of them to be held as bytes. They span 255 away from the origin, and one feature is constant.
Data pixels() {
  Data data = blobs(30'001, 1, 3, 1);
  Random random(1);
  data.rows = arma::mat(71, 30'001).imbue([&random] { return 1000 + std::floor(256 * random.uniform()); });
  data.rows.row(5).fill(1007);
  return data;
}

}  // namespace

TEST_CASE("the cross-entropy keeps its digits at any margin") {
  const Sample sample = Data{arma::rowvec{0, 1}, {0, 1}}.sample();
  const solvers::Loss loss = solvers::cross_entropy_loss(sample);
  for (const double margin : arma::vec(arma::linspace(-250, 250, 1999))) {
    const solvers::LossAt found = loss_at(loss, arma::vec{-margin, margin});
    REQUIRE(std::abs(found.total / (2 * std::log1p(std::exp(-margin))) - 1) < 1e-15);
    REQUIRE(std::abs(found.slopes[0] * (1 + std::exp(margin)) - 1) < 1e-15);
  }
}

TEST_CASE("the row operator's products are those of the standardised rows") {
  const Data data = GENERATE(false, true) ? pixels() : blobs(301, 37, 3, 1);
  const auto count = static_cast<double>(data.rows.n_cols);
  const arma::vec factors = arma::linspace(0.01, 3, data.rows.n_rows);
  arma::mat z = data.rows.each_col() - data.rows.col(0);
  z.each_col() -= arma::vec(arma::mean(z, 1));
  z.each_col() /= arma::vec(arma::clamp(arma::stddev(z, 1, 1), 1e-9, HUGE_VAL));
  z = arma::join_cols(z, arma::ones(1, z.n_cols));
  const auto design =
      solvers::Design::of_features(data.sample().mapped(Affine::diagonal(factors, data.rows.col(1))));
  const solvers::RowOperator& rows = design.rows();
  const arma::mat weights = blobs(GENERATE(1, 5), z.n_rows, 1, 2).rows;
  const arma::mat values = z.t() * weights;
  CHECK(largest_gap(rows.values(weights), values) < 1e-11);
  CHECK(largest_gap(rows.sum_squared_rows(values, rows.all()), arma::square(z) * values) < 3e-11 * count);
  CHECK(largest_gap(rows.squared_lengths(), arma::sum(arma::square(z), 0).t()) < 1e-11);

  const auto last = static_cast<std::uint32_t>(z.n_rows - 1);
  const std::vector<std::uint32_t> some{2, 3, last - 1, last};
  const arma::uvec listed = arma::conv_to<arma::uvec>::from(some);
  CHECK(largest_gap(rows.sum_rows(values, some), z.cols(listed) * values.rows(listed)) < 1e-10);
  CHECK(largest_gap(rows.select(some)->values(weights.rows(listed)),
                    z.rows(listed).t() * weights.rows(listed)) < 1e-11);

  const std::vector<double> ones(z.n_cols, 1);
  const auto unchanged = [](solvers::Positions /*rows*/, double* /*values*/) {};
  for (const auto precision : {solvers::Precision::full, solvers::Precision::single}) {
    const double rounding = precision == solvers::Precision::full ? 1e-12 : 1e-5;
    CHECK(largest_gap(rows.scatter(rows.all(), ones, precision), z * z.t()) < rounding * count);
    const arma::mat wanted = z * values;
    CHECK(largest_gap(rows.sum_changed(weights, rows.all(), unchanged, precision), wanted) <
          rounding * arma::abs(wanted).max());
  }
}

TEST_CASE("a Hessian is the gradient's derivative, and a tenth of its terms come close") {
  const Sample sample = blobs(6000, 3, GENERATE(2, 4), 1).sample();
  const auto design = solvers::Design::of_features(sample);
  const solvers::RowOperator& rows = design.rows();
  const solvers::Loss loss = solvers::cross_entropy_loss(sample);
  const arma::mat weights = 0.5 * blobs(loss.functions(), 4, 1, 2).rows;
  const arma::mat nudge = 1e-5 * blobs(loss.functions(), 4, 1, 3).rows;
  const auto gradient = [&](const arma::mat& at) -> arma::vec {
    return arma::vectorise(rows.sum_rows(loss_at(loss, rows.values(at)).slopes, rows.all()));
  };
  const arma::vec change = (gradient(weights + nudge) - gradient(weights - nudge)) / 2;

  const solvers::LossAt found = loss_at(loss, rows.values(weights));
  const solvers::Hessians hessians(rows);
  const arma::mat exact = hessians.whole(found, rows.all(), 1e6, solvers::Precision::full);
  CHECK(arma::norm(exact * arma::vectorise(nudge) - change) < 1e-7 * arma::norm(change));
  CHECK(arma::norm(hessians.whole(found, rows.all(), 600, solvers::Precision::full) - exact, "fro") <
        0.15 * arma::norm(exact, "fro"));
}

TEST_CASE("groups of classes precondition a chain of overlapping ones far better than blocks alone") {
  constexpr std::size_t classes = 48;
  Data data = blobs(20 * classes, 1, classes, 1);
  // The classes' numbers do not follow their places.
  const auto place = [](std::size_t k) { return static_cast<double>(k * 11 % classes); };
  Random random(1);
  for (std::size_t i = 0; i < data.labels.size(); ++i) data.rows[i] = place(data.labels[i]) + random.normal();
  arma::mat values(data.labels.size(), classes);
  for (std::size_t k = 0; k < classes; ++k) values.col(k) = -arma::square(data.rows.t() - place(k)) / 2;

  const auto design = solvers::Design::of_features(data.sample());
  const solvers::RowOperator& rows = design.rows();
  const solvers::LossAt found = loss_at(solvers::cross_entropy_loss(data.sample()), values);
  const solvers::Hessians hessians(rows);
  const arma::vec penalty{1, 1e-9};
  arma::mat hessian = hessians.whole(found, rows.all(), 1e6, solvers::Precision::full);
  hessian.diag() += arma::repmat(penalty, classes, 1);

  const auto condition_number = [&](std::size_t groups) {
    solvers::Preconditioner preconditioner;
    preconditioner.factor_blocks({hessians, found, penalty, rows.all(), 1e6, solvers::Precision::full},
                                 groups);
    arma::mat product = hessian;
    product.each_col([&](arma::vec& column) {
      column = arma::vectorise(preconditioner.apply(arma::reshape(column, 2, classes)));
    });
    const arma::vec sizes = arma::sort(arma::abs(arma::eig_gen(product)));
    return sizes.max() / sizes[2];  // past the two directions that all the classes share
  };
  CHECK(condition_number(12) < condition_number(0) / 5);
}

}  // namespace cleave::family
