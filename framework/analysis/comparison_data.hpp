#pragma once

#include "analysis/comparison.hpp"

#include <ostream>

namespace cleave {

// One row for each pair. Those across datasets come last, and name no dataset.
void print_comparison_csv(std::ostream& out, const Comparison& comparison);

void print_comparison_json(std::ostream& out, const Comparison& comparison);

}  // namespace cleave
