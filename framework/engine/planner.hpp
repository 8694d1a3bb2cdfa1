#pragma once

#include "engine/loading.hpp"
#include "engine/method.hpp"
#include "engine/plan.hpp"

#include <memory>
#include <vector>

namespace cleave {

// Checks each method against each dataset, and lists the results to compute. Throws InputError.
Plan make_plan(const Experiment& experiment, const LoadedDatasets& datasets,
               const std::vector<Method>& methods, bool reuse);

}  // namespace cleave
