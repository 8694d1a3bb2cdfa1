#include "fitting.hpp"

#include <cleave/random.hpp>
#include <cleave/routes.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

// Two numbers, one of them far from the origin, and a feature for each of 60 values of a text.
Data with_text_values(std::size_t classes, bool values_decide) {
  Random random(classes);
  Data data{arma::mat(62, 900), {}};
  for (std::size_t i = 0; i < data.rows.n_cols; ++i) {
    const std::size_t k = i % classes;
    data.labels.push_back(static_cast<ClassId>(k));
    data.rows(0, i) = 1e4 + random.normal() + static_cast<double>(k);
    data.rows(1, i) = random.normal() + data.rows(0, i);
    data.rows(2 + (values_decide ? i % 60 : random.below(60)), i) = 1;
  }
  return data;
}

}  // namespace

TEST_CASE("fisher on the cells of sparse rows gives the dense model, or leaves the fit to it") {
  const std::string method = GENERATE("fisher", "{fisher: {shrinkage: 0.1}}");
  const std::size_t classes = GENERATE(2, 3);
  const bool values_decide = GENERATE(false, true);
  const Data data = with_text_values(classes, values_decide);
  const arma::vec weights = 2 + arma::sin(arma::regspace(1, 900));
  const SparseRows cells(data.rows.n_rows, std::span(data.rows.memptr(), data.rows.n_elem));

  const std::size_t before = times_taken(Route::solved_on_cells);
  set_route_policy({.cell_step_cost = 1e-3});
  const ModelPtr sparse = chain(method)->fit(Sample(cells, data.labels).weighted(weights));
  set_route_policy({});
  CHECK(times_taken(Route::solved_on_cells) - before == (values_decide && method == "fisher" ? 0 : 1));

  arma::mat rows = data.rows.head_cols(40);
  rows.submat(2, 0, 61, 9).zeros();  // values that no training row has
  const arma::mat expected = chain(method)->fit(data.sample().weighted(weights))->scores(rows);
  CHECK(largest_gap(sparse->scores(rows), expected) < 1e-5 * arma::abs(expected).max());
}

}  // namespace cleave::family
