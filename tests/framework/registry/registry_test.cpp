#include "registry/registry.hpp"
#include "support/scratch.hpp"

#include <cleave/errors.hpp>
#include <cleave/metric.hpp>

#include <catch2/catch.hpp>

namespace {

using Catch::Contains;
using Catch::StartsWith;
using cleave::Registry;
using namespace cleave::testing;

std::string fixture(const std::string& name) {
  return std::filesystem::canonical(build_path("lib/test-plugins/" + name + ".so"));
}

}  // namespace

TEST_CASE("a loaded plugin has its declarations, and is made with values or defaults") {
  Registry registry;
  registry.load(fixture("sound"));
  const cleave::Plugin& plugin = registry.at("constant");
  CHECK(plugin.kind() == cleave::PluginKind::metric);
  REQUIRE(plugin.parameters.size() == 1);
  CHECK(plugin.parameters[0].name == "level");
  CHECK(plugin.library->hash() == cleave::hash_file(fixture("sound")));
  const cleave::Outcomes outcomes(2, {}, {});
  CHECK(plugin.create<cleave::Metric>()->measure(outcomes) == 2.0);
  CHECK(plugin.create<cleave::Metric>({{"level", 5}})->measure(outcomes) == 5.0);
  CHECK_THROWS_WITH(registry.at("konstant"), Contains("did you mean 'constant'?"));
}

TEST_CASE("the same library reached twice is no error") {
  const Scratch scratch;
  std::filesystem::create_symlink(fixture("sound"), scratch / "link.so");
  std::filesystem::copy_file(fixture("sound"), scratch / "copy.so");
  scratch.write("notes.txt", "not a library");
  Registry registry;
  registry.load(fixture("sound"));
  registry.load(fixture("sound"));
  registry.load(scratch.path());
  CHECK(registry.plugins().size() == 1);
  CHECK(registry.load_library(scratch / "copy.so") == registry.plugins());
}

TEST_CASE("each way a load fails has its own error") {
  const Scratch scratch;
  Registry registry;
  CHECK_THROWS_WITH(
      registry.load(fixture("wrong_version")),
      StartsWith(fixture("wrong_version")) && Contains("version 9999, but this cleave has version 3"));
  CHECK_THROWS_WITH(registry.load(fixture("wrong_fingerprint")),
                    Contains("prealloc 7") && Contains("prealloc 16"));
  CHECK_THROWS_WITH(registry.load(fixture("no_entry")),
                    Contains("no entry point") && Contains("CLEAVE_PLUGIN"));
  CHECK_THROWS_WITH(registry.load(scratch.write("text.so", std::string(100, 'x'))),
                    Contains("cannot be loaded") && Contains("invalid ELF header"));
  CHECK_THROWS_WITH(registry.load(scratch / "absent.so"),
                    Contains("absent.so") && Contains("build the plugin first"));
  CHECK(registry.plugins().empty());
}

TEST_CASE("a taken name shows both libraries, and nothing of the second is kept") {
  Registry registry;
  registry.load(fixture("sound"));
  CHECK_THROWS_WITH(
      registry.load(fixture("taken_name")),
      StartsWith(fixture("taken_name")) && Contains("'constant' is already taken by " + fixture("sound")));
  CHECK(registry.find("untaken") == nullptr);
}

TEST_CASE(
    "plugins come from beside the program and from where the user says, never from the working folder") {
  CHECK(Registry::standard().find("fisher") != nullptr);
  const Scratch scratch;
  std::filesystem::copy_file(fixture("sound"), scratch / "sound.so");
  const auto status_with_path = [&](const std::string& path) {
    return scratch.run({"env", "CLEAVE_PLUGIN_PATH=" + path, cleave_program(), "plugins", "constant"}).status;
  };
  CHECK(status_with_path("") == 2);
  CHECK(status_with_path(":/no/such/folder:") == 2);
  CHECK(status_with_path("/no/such/folder:" + scratch.path().string()) == 0);
  CHECK(scratch.cleave({"plugins", "--plugin-dir", ".", "constant"}).status == 0);
}
