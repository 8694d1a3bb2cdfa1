#pragma once

#include <cleave/parameters.hpp>

#include <string>
#include <vector>

namespace cleave::config {

// What a config holds besides plugins, declared as a plugin's parameters are.

// The top-level keys that take a plain value.
const std::vector<Parameter>& experiment_settings();
// Those under `tuning`.
const std::vector<Parameter>& tuning_settings();

}  // namespace cleave::config
