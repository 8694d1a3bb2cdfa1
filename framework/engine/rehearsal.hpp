#pragma once

#include "engine/method.hpp"

#include <vector>

namespace cleave {

// Plans the experiment on the outline of each dataset that has one. Throws what planning it on gigabytes of
// numbers would.
void rehearse_large_datasets(const Experiment& experiment, const std::vector<Method>& methods,
                             const Registry& registry, bool reuse);

}  // namespace cleave
