#pragma once

#include <cleave/input.hpp>

#include <cstdio>
#include <memory>
#include <string>

namespace cleave::readers {

// A MATLAB file under a name that matio can open. Up to version 7 each variable may be compressed, and matio
// checks neither their sizes nor their checksums. So they are unpacked here, into a file in memory.
class PlainFile {
 public:
  explicit PlainFile(const Input& input);

  const std::string& path() const { return path_; }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> memory_{nullptr, std::fclose};
  std::string path_;
};

[[noreturn]] void refuse_damaged_mat(const std::string& file);

// Refuses a size past the limit on what the file may unpack to.
void check_unpacked_size(const Input& input, double bytes);

}  // namespace cleave::readers
