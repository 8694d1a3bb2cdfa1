#include "support/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace cleave::testing {

namespace fs = std::filesystem;

fs::path source_path(const fs::path& relative) { return CLEAVE_SOURCE_DIR / relative; }
fs::path build_path(const fs::path& relative) { return CLEAVE_BINARY_DIR / relative; }
std::string cleave_program() { return build_path("bin/cleave"); }

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "cleave-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
  path_ = fs::canonical(pattern);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path& name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << content).flush()) throw std::runtime_error("cannot write " + file.string());
  return file;
}

Finished Scratch::cleave(Words arguments) const {
  arguments.insert(arguments.begin(), cleave_program());
  return run(arguments);
}

}  // namespace cleave::testing
