#pragma once

#include "support/scratch.hpp"

#include <string>

namespace cleave::testing {

// Follows a page of the manual as a reader would: saves each `yaml` block under the name that the text gives
// it
// ("Save this as `NAME`"), and runs each `sh` block. Gives what they print, and throws if one fails.
std::string follow_page(const std::filesystem::path& page, const Scratch& folder);

}  // namespace cleave::testing
