#include "support/pages.hpp"
#include "support/scratch.hpp"

#include <catch2/catch.hpp>

namespace cleave::testing {
namespace {

TEST_CASE("the tutorial's commands lead to a conclusion, a model and figures") {
  const Scratch folder;
  std::filesystem::copy(source_path("configs/data/wdbc.csv"), folder.path());
  std::filesystem::copy(source_path("configs/data/iris.csv"), folder.path());
  const std::string printed = follow_page("docs/tutorial.md", folder);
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
  follow_page("docs/features.md", folder);
  const std::string top = folder.cleave({"features", "--methods", "lasso", "--top", "6"}).out;
  for (const char* gene : {"gene100", "gene200", "gene300", "gene400", "gene500"})
    CHECK_THAT(top, Catch::Contains(gene));
}

}  // namespace
}  // namespace cleave::testing
