#pragma once

#include "engine/plan.hpp"

namespace cleave::store {

// Whether the lengths and indices of a plan that was read agree as those of any plan that cleave makes.
bool is_consistent(const Plan& plan);

}  // namespace cleave::store
