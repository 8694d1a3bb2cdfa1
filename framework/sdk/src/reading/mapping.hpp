#pragma once

#include <cleave/input.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>

namespace cleave {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Maps a regular file, which require_unchanged_files watches for as long as the Input lives.
Input map_file(const std::filesystem::path& path, OpenFile file);

// Gives errno as the reason.
[[noreturn]] void refuse_unreadable(const std::filesystem::path& path);

}  // namespace cleave
