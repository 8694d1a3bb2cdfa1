#include "fitting.hpp"

#include <cleave/design.hpp>
#include <cleave/hessians.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

solvers::LossAt loss_at(const solvers::Loss& loss, const arma::mat& values) {
  solvers::LossAt found;
  loss.move(values, values, 0, found);
  return found;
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
  const Data data = blobs(301, 37, 3, 1);
  arma::mat z = data.rows.each_col() - arma::mean(data.rows, 1);
  z.each_col() /= arma::vec(arma::stddev(data.rows, 1, 1));
  z = arma::join_cols(z, arma::ones(1, 301));
  const auto design = solvers::Design::of_features(data.sample());
  const solvers::RowOperator& rows = design.rows();
  const arma::mat weights = blobs(GENERATE(1, 5), 38, 1, 2).rows;
  const arma::mat values = z.t() * weights;
  CHECK(largest_gap(rows.values(weights), values) < 1e-11);
  CHECK(largest_gap(rows.sum_squared_rows(values, rows.all()), arma::square(z) * values) < 1e-8);

  const std::vector<std::uint32_t> some{2, 3, 36, 37};
  const arma::uvec listed = arma::conv_to<arma::uvec>::from(some);
  CHECK(largest_gap(rows.sum_rows(values, some), z.cols(listed) * values.rows(listed)) < 1e-10);
  CHECK(largest_gap(rows.select(some)->values(weights.rows(listed)),
                    z.rows(listed).t() * weights.rows(listed)) < 1e-11);

  const std::vector<double> ones(301, 1);
  const auto unchanged = [](solvers::Positions /*rows*/, double* /*values*/) {};
  for (const auto precision : {solvers::Precision::full, solvers::Precision::single}) {
    const double rounding = precision == solvers::Precision::full ? 1e-12 : 1e-5;
    CHECK(largest_gap(rows.scatter(rows.all(), ones, precision), z * z.t()) < rounding * 301);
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

}  // namespace cleave::family
