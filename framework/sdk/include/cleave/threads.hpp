#pragma once

// How many threads a program that loads plugins may compute with. Plugins need none of this.

#include <cstddef>
#include <filesystem>
#include <string>

namespace cleave {

// The cores that this process may run on, and how many cores' time its cgroup's quota allows, rounded up.
// `root` stands for "/".
std::size_t allowed_cores();
std::size_t core_quota(const std::filesystem::path& root = "/");

struct Threads {
  std::size_t count = 1;
  std::string why_fewer{};  // than were wanted; else empty
};

// As many of the wanted threads as can call OpenBLAS at once, with their buffers set aside where address
// space is limited. Throws InputError if not even one has room.
Threads reserve_threads(std::size_t wanted);

}  // namespace cleave
