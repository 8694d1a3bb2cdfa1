#pragma once

#include "conformance/suite.hpp"

#include <functional>

namespace cleave::conformance {

// Runs `body` in a child process, and sets the verdict and problem by how it ends: a return, an
// exception, a crash, a call of exit, or not at all.
CheckResult run_isolated(const std::function<void()>& body);

}  // namespace cleave::conformance
