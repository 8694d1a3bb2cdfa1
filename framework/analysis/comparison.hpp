#pragma once

#include "analysis/dataset_comparison.hpp"
#include "analysis/ranking.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace cleave {

struct Comparison {
  ComparisonOptions options;
  std::vector<DatasetComparison> datasets;
  Ranking ranking;
  PairFamily across;  // of the ranked methods
  double critical_difference = no_value;

  const Board& first_board() const { return *datasets.front().board; }
};

// Applies the test that is valid for each dataset, and those across datasets. It points into the boards.
Comparison compare_methods(std::span<const Board> boards, const Registry& registry,
                           const ComparisonOptions& options);

// The metric to compare on: the one named, else the first that the validation can measure.
std::size_t metric_to_compare(const Plan& plan, const std::string& name);

// Throws InputError, with the reasons, if the comparison could test nothing.
void require_some_test(const Comparison& comparison);

}  // namespace cleave
