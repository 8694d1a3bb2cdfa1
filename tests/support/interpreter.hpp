#pragma once

#include <cstdlib>
#include <string>

namespace cleave::testing {

// The interpreter of the tests and of the programs that they start: CLEAVE_PYTHON, else Debian's, which has
// python3-sklearn.
inline std::string chosen_python() {
  setenv("CLEAVE_PYTHON", "/usr/bin/python3", 0);
  const char* const chosen = std::getenv("CLEAVE_PYTHON");
  return chosen != nullptr ? chosen : "";
}

}  // namespace cleave::testing
