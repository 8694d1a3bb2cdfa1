#pragma once

#include <cleave/registrar.hpp>

#include <filesystem>

namespace cleave {

// Loads a library for good, checks that it was built for this cleave, and asks what it holds.
// Throws InputError.
Registrar open_library(const std::filesystem::path& file);

}  // namespace cleave
