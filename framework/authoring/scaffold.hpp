#pragma once

#include "registry/registry.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace cleave {

// Writes a working plugin project into the new folder `name`, and gives the files. Throws InputError.
std::vector<std::filesystem::path> scaffold_plugin(const std::string& name, const std::string& kind,
                                                   const Registry& registry);

}  // namespace cleave
