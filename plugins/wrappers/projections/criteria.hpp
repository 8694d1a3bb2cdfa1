#pragma once

#include <cleave/registrar.hpp>

namespace cleave::projections {

// mmc and trace_ratio
void add_trace_criteria(Registrar& registry);

}  // namespace cleave::projections
