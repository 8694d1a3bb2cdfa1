#pragma once

#include "output/text_table.hpp"
#include "tabular/inspection.hpp"

#include <ostream>
#include <string>
#include <vector>

namespace cleave {

// How `plugin` reads a file: as one dataset, or as one for each value of `per`.
void print_inspections(std::ostream& out, const std::vector<Inspection>& all, const std::string& file,
                       const std::string& plugin, TableFormat format);

}  // namespace cleave
