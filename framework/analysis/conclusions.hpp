#pragma once

#include "analysis/comparison.hpp"

#include <string>
#include <vector>

namespace cleave {

// "corrected paired t-test".
const char* test_name(PairTest test);

// "p = 0.034" or "p < 0.001".
std::string p_phrase(double p);

// What the tests show on one dataset, in plain words, or why none applies.
std::string dataset_conclusion(const DatasetComparison& dataset, double rope);

// What they show across the datasets, or "" unless there are two independent ones.
std::string overall_conclusion(const Comparison& comparison);

// Each dataset's conclusion, then the overall one.
std::vector<std::string> all_conclusions(const Comparison& comparison);

}  // namespace cleave
