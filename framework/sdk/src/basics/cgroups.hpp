#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace cleave {

// The folders of this process's cgroups for a controller, such as "memory", and of all the groups above them,
// in both versions of the hierarchy. `root` stands for "/".
std::vector<std::filesystem::path> cgroup_folders(std::string_view controller,
                                                  const std::filesystem::path& root);

}  // namespace cleave
