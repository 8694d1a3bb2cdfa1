#include "conformance/problem.hpp"

#include <cleave/random.hpp>

#include <cmath>

namespace cleave::conformance {
namespace {

arma::mat draw_rows(const std::vector<ClassId>& labels, std::size_t features, Random& random) {
  arma::mat rows(features, labels.size());
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const auto k = static_cast<std::size_t>(labels[row]);
    for (std::size_t j = 0; j < features; ++j)
      rows(j, row) = std::abs(random.normal() + (j % 3 == k ? 3 : 1));
  }
  return rows;
}

}  // namespace

Problem::Problem(const std::vector<std::size_t>& class_rows, std::size_t features, std::uint64_t problem_seed)
    : classes(class_rows.size()), seed(problem_seed) {
  constexpr std::size_t test_rows_per_class = 12;
  for (std::size_t k = 0; k < classes; ++k) {
    labels.insert(labels.end(), class_rows[k], static_cast<ClassId>(k));
    test_labels.insert(test_labels.end(), test_rows_per_class, static_cast<ClassId>(k));
  }
  Random random(seed);
  random.shuffle(labels);
  train = draw_rows(labels, features, random);
  test = draw_rows(test_labels, features, random);
}

SparseRows sparse_form(const arma::mat& rows, double shift) {
  const arma::mat cells = rows - shift;
  return SparseRows(cells.n_rows, std::span(cells.memptr(), cells.n_elem))
      .shifted(std::vector(cells.n_rows, shift));
}

}  // namespace cleave::conformance
