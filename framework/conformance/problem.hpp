#pragma once

#include <cleave/sample.hpp>

#include <armadillo>

#include <cstdint>
#include <optional>
#include <vector>

namespace cleave::conformance {

// Classes of positive numbers that lie well apart, with a row of the table in each column.
struct Problem {
  Problem(const std::vector<std::size_t>& class_rows, std::size_t features, std::uint64_t problem_seed = 0);

  Sample sample() const { return {train, labels, seed}; }

  std::size_t classes;
  std::uint64_t seed;
  arma::mat train;
  std::vector<ClassId> labels;
  std::vector<double> weights;         // of the training rows, if they have any; sample() ignores them
  std::optional<double> sparse_shift;  // if an experiment is to hold them sparsely; sample() ignores this too
  arma::mat test;                      // equally many rows of each class
  std::vector<ClassId> test_labels;
};

// The same numbers, as the cells that differ from `shift`.
SparseRows sparse_form(const arma::mat& rows, double shift);

}  // namespace cleave::conformance
