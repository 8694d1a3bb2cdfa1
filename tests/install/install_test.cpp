#include "support/scratch.hpp"

#include <catch2/catch.hpp>

namespace {

using Catch::Contains;
using namespace cleave::testing;

Finished succeed(const Scratch& scratch, const Words& command) {
  Finished finished = scratch.run(command);
  INFO(command.at(0) << ' ' << command.at(1) << '\n' << finished);
  REQUIRE(finished.status == 0);
  return finished;
}

// Installed in one place and then moved to another.
struct Installation {
  Installation() {
    succeed(root, {"cmake", "--install", build_path(), "--prefix", root / "first"});
    std::filesystem::rename(root / "first", prefix);
  }

  Scratch root;
  std::filesystem::path prefix = root / "moved here";
  std::string program = prefix / "bin/cleave";
};

const Installation& installation() {
  static const Installation once;
  return once;
}

// Other tests are using the build tree, so it cannot be taken away. Instead, whatever a step used is named
// in `record`, and none of that may lie in the repository or the build folder.
void check_stands_alone(const std::string& record) {
  CHECK(record.find(installation().root.path()) != std::string::npos);
  CHECK(record.find(source_path("framework")) == std::string::npos);
  CHECK(record.find(build_path()) == std::string::npos);
}

}  // namespace

TEST_CASE("a moved installation runs its quickstart on its own libraries") {
  const Scratch scratch;
  const std::filesystem::path share = installation().prefix / "share";
  const Finished finished = succeed(scratch, {"env", "LD_DEBUG=libs", installation().program, "run",
                                              share / "cleave/configs/quickstart.yaml"});
  CHECK_THAT(finished.out, Contains("fisher") && Contains("vehicle"));
  check_stands_alone(finished.err);
  CHECK(exists(share / "bash-completion/completions/cleave"));
  CHECK(exists(share / "doc/cleave/docs/plugins.md"));
}

TEST_CASE("each kind of plugin is scaffolded, built, checked and run from an installation") {
  const auto [kind, column] = GENERATE(table<std::string, std::string>({{"classifier", "method"},
                                                                        {"wrapper", "method"},
                                                                        {"dataset", "dataset"},
                                                                        {"metric", "metric"},
                                                                        {"split", "'mine'"}}));
  INFO(kind);
  const Scratch scratch;
  const std::string& program = installation().program;
  succeed(scratch, {program, "new-plugin", "mine", "--kind", kind});
  succeed(scratch, {"cmake", "-S", "mine", "-B", "mine/build", "-G", "Unix Makefiles",
                    "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror",
                    "-DCMAKE_PREFIX_PATH=" + installation().prefix.string()});
  check_stands_alone(succeed(scratch, {"cmake", "--build", "mine/build", "--verbose"}).out);

  Words check{program, "check-plugin", "mine/build/mine.so"};
  if (kind == "dataset") check.insert(check.end(), {"--set", "path=mine/example.mine"});
  CHECK_THAT(succeed(scratch, check).out, !Contains("it needs"));

  succeed(scratch, {program, "run", "mine/mine.yaml", "--db", "out.db"});
  const std::string query =
      "SELECT min(mean) BETWEEN 0.5 AND 1 FROM summary WHERE metric IN ('accuracy', 'mine') AND " + column +
      " = 'mine'";
  CHECK(succeed(scratch, {"sqlite3", "out.db", query}).out == "1\n");
}
