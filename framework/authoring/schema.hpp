#pragma once

#include "registry/registry.hpp"

#include <cleave/value.hpp>

namespace cleave {

// A JSON Schema (draft 7, which editors know best) of the configs that use these plugins.
Value config_schema(const Registry& registry);

}  // namespace cleave
