#include "support/scratch.hpp"

#include <catch2/catch.hpp>

#include <sstream>

namespace cleave::testing {
namespace {

// Saves each `yaml` block under the name that the text gives it, and runs each `sh` block.
std::string follow_page(const std::string& page, const Scratch& folder) {
  const std::string save_as = "Save this as `";
  const std::string path =
      "PATH=\"" + std::filesystem::path(cleave_program()).parent_path().string() + ":$PATH\"\n";
  std::istringstream lines(page);
  std::string file;
  std::string printed;
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t at = line.find(save_as); at != std::string::npos) {
      file = line.substr(at + save_as.size(), line.rfind('`') - at - save_as.size());
    }
    if (!line.starts_with("```")) continue;
    std::string block;
    for (std::string inside; std::getline(lines, inside) && inside != "```";) block += inside + '\n';
    if (line == "```yaml" && !file.empty()) folder.write(file, block);
    if (line != "```sh") continue;
    const Finished finished = folder.run({"bash", "-ec", path + block});
    INFO(block << finished);
    REQUIRE(finished.status == 0);
    printed += finished.out;
  }
  return printed;
}

TEST_CASE("the tutorial's commands lead to a conclusion, a model and figures") {
  const Scratch folder;
  std::filesystem::copy(source_path("configs/data/wdbc.csv"), folder.path());
  std::filesystem::copy(source_path("configs/data/iris.csv"), folder.path());
  const std::string printed = follow_page(read_file(source_path("docs/tutorial.md")), folder);
  CHECK_THAT(printed, Catch::Contains("\\toprule") && Catch::Contains("row,predicted,probability_benign"));
  CHECK_THAT(folder.read("report.html"), Catch::Contains("image/svg"));
  CHECK_THAT(folder.read("rest.svg"), Catch::Contains("undecided"));
  CHECK_THAT(folder.read("machine.svg"), !Catch::Contains("undecided"));
}

TEST_CASE("the study of many features finds the genes that differ") {
  const Scratch folder;
  std::filesystem::copy(source_path("configs/data"), folder / "data");
  std::filesystem::copy(source_path("configs/features.yaml"), folder.path());
  const std::string page = read_file(source_path("docs/features.md"));
  CHECK_THAT(page, Catch::Contains(folder.read("features.yaml")));
  follow_page(page, folder);
  const std::string top = folder.cleave({"features", "--methods", "lasso", "--top", "6"}).out;
  for (const char* gene : {"gene100", "gene200", "gene300", "gene400", "gene500"})
    CHECK_THAT(top, Catch::Contains(gene));
}

}  // namespace
}  // namespace cleave::testing
