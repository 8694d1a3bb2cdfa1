#include <cleave/memory.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace cleave {
namespace {

// The tightest limit on a cgroup and on those above it. A file that says "max" sets none.
std::size_t cgroup_limit(const std::filesystem::path& root, std::filesystem::path group, const char* file) {
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  for (;; group = group.parent_path()) {
    std::size_t bytes = 0;
    if (std::ifstream(root / group.relative_path() / file) >> bytes) limit = std::min(limit, bytes);
    if (!group.has_relative_path()) return limit;
  }
}

}  // namespace

std::size_t memory_limit() {
  auto limit = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    rlimit bounds{};
    if (getrlimit(resource, &bounds) == 0) limit = std::min<std::size_t>(limit, bounds.rlim_cur);
  }
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.rfind(':') + 1);
    if (line.starts_with("0::")) {
      limit = std::min(limit, cgroup_limit("/sys/fs/cgroup", group, "memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      limit = std::min(limit, cgroup_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return limit;
}

}  // namespace cleave
