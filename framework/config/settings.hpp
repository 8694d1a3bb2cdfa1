#pragma once

#include "config/yaml.hpp"

#include <string>
#include <vector>

namespace cleave::config {

// The map with an entry for each `--set KEY=VALUE` of the command line. VALUE is YAML.
Node with_settings(Node map, const std::vector<std::string>& settings);

}  // namespace cleave::config
