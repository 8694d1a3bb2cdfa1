#include "support/pages.hpp"

#include <sstream>
#include <stdexcept>
#include <utility>

namespace cleave::testing {

std::string follow_page(const std::filesystem::path& page, const Scratch& folder) {
  const std::string save_as = "Save this as `";
  const std::string path =
      "PATH=\"" + std::filesystem::path(cleave_program()).parent_path().string() + ":$PATH\"\n";
  std::istringstream lines(read_file(source_path(page)));
  std::string file;
  std::string printed;
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t at = line.find(save_as); at != std::string::npos) {
      const std::size_t start = at + save_as.size();
      file = line.substr(start, line.find('`', start) - start);
    }
    if (!line.starts_with("```")) continue;
    std::string block;
    for (std::string inside; std::getline(lines, inside) && inside != "```";) block += inside + '\n';
    if (line == "```yaml" && !file.empty()) folder.write(std::exchange(file, ""), block);
    if (line != "```sh") continue;
    const Finished finished = folder.run({"bash", "-eo", "pipefail", "-c", path + block});
    if (finished.status != 0) throw std::runtime_error(block + finished.err);
    printed += finished.out;
  }
  return printed;
}

}  // namespace cleave::testing
