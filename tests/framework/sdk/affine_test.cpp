#include <cleave/affine.hpp>
#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::affine_test {

TEST_CASE(
    "a direction that is mostly 0 gives the plain product, and the same bits alone as beside a full one") {
  Random random(1);
  const auto normal = [&] { return random.normal(); };
  arma::mat rows(600, 5);
  arma::mat directions(600, 2);
  arma::vec centre(600);
  rows.imbue(normal);
  centre.imbue(normal);
  directions.imbue(normal);
  for (std::size_t j = 0; j < 600; ++j) directions(j, 0) *= j % 50 == 7 ? 1 : 0;
  const arma::mat both = Affine::dense(directions, centre, {3, 4}).apply(rows);
  arma::mat expected = directions.t() * (rows.each_col() - centre);
  expected.each_col() += arma::vec{3, 4};
  CHECK(arma::approx_equal(both, expected, "absdiff", 1e-11));
  CHECK(arma::approx_equal(Affine::dense(directions.col(0), centre, arma::vec{3.0}).apply(rows), both.row(0),
                           "absdiff", 0));
}

}  // namespace cleave::affine_test
