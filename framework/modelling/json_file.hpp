#pragma once

#include <cleave/value.hpp>

#include <filesystem>

namespace cleave {

// Throws InputError if the file is not JSON, or nests more deeply than any model does.
Value read_json_file(const std::filesystem::path& path);

}  // namespace cleave
