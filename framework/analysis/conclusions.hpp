#pragma once

#include "analysis/comparison.hpp"

#include <span>
#include <string>
#include <vector>

namespace cleave {

struct TestWords {
  const char* key;   // in CSV and JSON
  const char* name;  // in a sentence
  bool counts_wins;
};
const TestWords& words_for(PairTest test);

bool has_caveat(std::span<const PairResult> pairs, PairResult::Caveat caveat);

// "p = 0.034" or "p < 0.001".
std::string p_phrase(double p);

// What the tests show on one dataset, in plain words, or why none applies.
std::string dataset_conclusion(const DatasetComparison& dataset, double rope);

// Says so if the datasets are too few for any pair to differ across them; otherwise "".
std::string too_few_datasets(const Comparison& comparison);

// Each dataset's conclusion, then the overall one.
std::vector<std::string> all_conclusions(const Comparison& comparison);

}  // namespace cleave
