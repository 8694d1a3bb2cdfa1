#pragma once

#include "analysis/comparison.hpp"
#include "output/text_table.hpp"

#include <ostream>

namespace cleave {

// Among more than a few methods these show only the best one's pairs, unless `all_pairs` is set.
TextTable dataset_pairs_table(const DatasetComparison& dataset, double rope, bool all_pairs);
TextTable across_pairs_table(const Comparison& comparison, bool all_pairs);

TextTable ranks_table(const Comparison& comparison);

// The tables, then the conclusions. CSV and JSON always hold every pair, with a before b in name order.
void print_comparison(std::ostream& out, const Comparison& comparison, bool all_pairs, TableFormat format);

}  // namespace cleave
