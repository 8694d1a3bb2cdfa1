#include "basics/cgroups.hpp"

#include <fstream>
#include <string>

namespace cleave {

std::vector<std::filesystem::path> cgroup_folders(std::string_view controller,
                                                  const std::filesystem::path& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream lines(root / "proc/self/cgroup");
  // Each is "3:cpu,cpuacct:/path", or in version 2 "0::/path".
  for (std::string id, names, path; getline(getline(getline(lines, id, ':'), names, ':'), path);) {
    if (!names.empty() && (',' + names + ',').find(',' + std::string(controller) + ',') == std::string::npos)
      continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / (names.empty() ? "" : controller);
    for (std::filesystem::path group = path;; group = group.parent_path()) {
      folders.push_back(mount / group.relative_path());
      if (!group.has_relative_path()) break;
    }
  }
  return folders;
}

}  // namespace cleave
