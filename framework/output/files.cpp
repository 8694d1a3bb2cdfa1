#include "output/files.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace cleave {
namespace {

// False, with errno set, if it fails.
bool write_whole(const std::filesystem::path& path, std::string_view content, bool is_new) {
  std::FILE* file = std::fopen(path.c_str(), is_new ? "wbx" : "wb");
  if (file == nullptr) return false;
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                       std::fflush(file) == 0 && (!is_new || fsync(fileno(file)) == 0);
  return std::fclose(file) == 0 && written;
}

}  // namespace

void check_output_file(const std::filesystem::path& output,
                       const std::vector<std::filesystem::path>& inputs) {
  namespace fs = std::filesystem;
  const Location where{output.string()};
  if (output.empty()) throw InputError("the output file has no name");
  if (fs::is_directory(output)) throw InputError(where, "is a folder", "name a file in it");
  if (!fs::is_directory(fs::absolute(output).parent_path()))
    throw InputError(where, "its folder does not exist");
  for (const fs::path& input : inputs) {
    std::error_code either_is_missing;
    if (fs::equivalent(output, input, either_is_missing) ||
        fs::absolute(output).lexically_normal() == fs::absolute(input).lexically_normal()) {
      throw InputError(where, "would overwrite a file that this command uses", "choose another name");
    }
  }
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  namespace fs = std::filesystem;
  const auto failure = [&path] {
    return InputError({path.string()}, fmt::format("cannot be written: {}", std::strerror(errno)));
  };
  if (fs::is_other(path)) {  // a pipe or a device cannot be replaced
    if (!write_whole(path, content, false)) throw failure();
    return;
  }
  const fs::path target = fs::weakly_canonical(path);
  const fs::path partial = fmt::format("{}.{}.partial", target.string(), getpid());
  if (write_whole(partial, content, true)) {
    if (fs::exists(target)) fs::permissions(partial, fs::status(target).permissions());
    if (std::rename(partial.c_str(), target.c_str()) == 0) return;
  }
  const int reason = errno;
  unlink(partial.c_str());
  errno = reason;
  throw failure();
}

}  // namespace cleave
