#pragma once

#include "registry/registry.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace cleave {

struct CheckResult {
  enum class Verdict { passed, failed, skipped };

  std::string plugin;
  std::string check;
  Verdict verdict = Verdict::passed;
  std::string problem{};  // what went wrong, or why the check was skipped
  std::string remedy{};
};

struct ConformanceRequest {
  std::filesystem::path library;
  std::string only;                   // one plugin's name, or empty for all in the library
  std::vector<std::string> settings;  // KEY=VALUE, in place of the defaults
};

// Loads the library and runs the checks for each plugin's kind and capabilities. Each runs in a forked
// process, so call this before starting any thread. Throws InputError if the library is refused.
std::vector<CheckResult> check_library(const ConformanceRequest& request, Registry& registry);

}  // namespace cleave
