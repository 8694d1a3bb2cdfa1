#pragma once

#include "support/process.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace cleave::testing {

std::filesystem::path source_path(const std::filesystem::path& relative = {});  // in the repository
std::filesystem::path build_path(const std::filesystem::path& relative = {});   // in the build folder
std::string cleave_program();                                                   // the built executable

std::string read_file(const std::filesystem::path& path);  // throws if it cannot

// A new empty folder, removed with this object, in which a test works as a user would.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  // Makes the folders on the way, and gives the file's full path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;
  std::string read(const std::filesystem::path& name) const { return read_file(path_ / name); }

  // These run in the folder.
  Finished cleave(Words arguments) const;
  Finished run(const Words& command) const { return start(command).wait(); }
  Process start(const Words& command) const { return {command, path_}; }

 private:
  std::filesystem::path path_;
};

}  // namespace cleave::testing
