#include <cleave/memory.hpp>

#include "basics/cgroups.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace cleave {

std::size_t memory_limit() {
  auto limit = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    rlimit bounds{};
    if (getrlimit(resource, &bounds) == 0) limit = std::min<std::size_t>(limit, bounds.rlim_cur);
  }
  for (const std::filesystem::path& group : cgroup_folders("memory", "/")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      // A file that says "max" sets no limit.
      if (std::size_t bytes = 0; std::ifstream(group / file) >> bytes) limit = std::min(limit, bytes);
    }
  }
  return limit;
}

}  // namespace cleave
