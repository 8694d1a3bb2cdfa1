#pragma once

#include "analysis/comparison.hpp"
#include "output/text_table.hpp"

#include <ostream>

namespace cleave {

// Among more than a few methods these show only the first one's pairs, unless the options ask for all.
TextTable dataset_pairs_table(const DatasetComparison& dataset, const ComparisonOptions& options);
TextTable across_pairs_table(const Comparison& comparison);

// The tables, then the conclusions. CSV and JSON hold every pair that was tested, with a before b in name
// order.
void print_comparison(std::ostream& out, const Comparison& comparison, TableFormat format);

}  // namespace cleave
