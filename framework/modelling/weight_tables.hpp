#pragma once

// A saved model's weights, as `cleave explain` lays them out.

#include "modelling/saved_model.hpp"
#include "output/text_table.hpp"

#include <cleave/anatomy.hpp>

#include <ostream>
#include <vector>

namespace cleave {

// A table for each set of formulas, with a column for each formula.
std::vector<TextTable> weight_tables(const SavedModel& saved, const Explanation& explanation,
                                     TableFormat format);

// All of them as CSV, with a row for each weight.
void print_weight_list(std::ostream& out, const SavedModel& saved, const Explanation& explanation);

}  // namespace cleave
