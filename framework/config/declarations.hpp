#pragma once

#include <cleave/parameters.hpp>

#include <string>
#include <vector>

namespace cleave::config {

// What a config holds besides plugins, declared as a plugin's parameters are.

struct SchemeDeclaration {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
};

// In the order of Validation::Scheme.
const std::vector<SchemeDeclaration>& validation_schemes();

// The top-level keys that take a plain value.
const std::vector<Parameter>& experiment_settings();

}  // namespace cleave::config
