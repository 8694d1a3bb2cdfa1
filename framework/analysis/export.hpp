#pragma once

#include "store/reader.hpp"

#include <cstddef>
#include <ostream>
#include <vector>

namespace cleave {

// Each writes CSV for all the plans, and gives the number of folds that it left out because they are
// missing or failed.
std::size_t export_predictions(std::ostream& out, const Reader& reader, const std::vector<Plan>& plans);
std::size_t export_metrics(std::ostream& out, const Reader& reader, const std::vector<Plan>& plans);

}  // namespace cleave
