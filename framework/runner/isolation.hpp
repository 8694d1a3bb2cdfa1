#pragma once

#include "engine/result.hpp"

#include <functional>
#include <vector>

namespace cleave::runner {

// The failure of a result whose process ended with this status of waitpid.
Result failure_of_process(int status);

// A result with the values that `compute` gives in a forked copy of this process, or with what stopped it.
Result values_apart(const std::function<std::vector<double>()>& compute);

}  // namespace cleave::runner
