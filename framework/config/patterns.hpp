#pragma once

#include "config/yaml.hpp"

#include <filesystem>

namespace cleave::config {

// A dataset's parameters, with a `path` that holds `*` turned into a grid of the files that match it.
Node with_files_listed(Node parameters, const std::filesystem::path& folder);

}  // namespace cleave::config
