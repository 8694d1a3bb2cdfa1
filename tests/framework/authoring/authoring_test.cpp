#include "support/scratch.hpp"

#include <catch2/catch.hpp>

namespace cleave::testing {

using Catch::Contains;

TEST_CASE("docs/reference.md is current") {
  INFO("update it with: build/bin/cleave plugins --reference > docs/reference.md");
  const Finished finished =
      Scratch().run({"env", "CLEAVE_PLUGIN_PATH=", cleave_program(), "plugins", "--reference"});
  const bool is_current = finished.out == read_file(source_path("docs/reference.md"));
  CHECK(is_current);
}

TEST_CASE("the plugin guide shows the sources that new-plugin writes") {
  const std::string guide = read_file(source_path("docs/plugins.md"));
  for (const std::string kind : {"classifier", "wrapper", "metric"}) {
    INFO(kind);
    const bool is_shown =
        guide.find(read_file(source_path("framework/templates/" + kind + ".cpp"))) != std::string::npos;
    CHECK(is_shown);
  }
}

TEST_CASE("cleave plugins lists every kind, and describes one plugin") {
  const Scratch scratch;
  CHECK_THAT(scratch.cleave({"plugins"}).out, Contains("fisher") && Contains("standardize") &&
                                                  Contains("csv") && Contains("mcc") && Contains("kfold"));
  CHECK_THAT(scratch.cleave({"plugins", "--format", "csv"}).out, Contains("\nfisher,classifier,"));
  CHECK_THAT(scratch.cleave({"plugins", "fisher"}).out,
             Contains("shrinkage: a number from 0 to 1, or auto, or {tune: auto} (default: 0)"));
  CHECK_THAT(scratch.cleave({"plugins", "kfold", "--format", "csv"}).out, Contains("\nfolds,10,"));
  const Finished unknown = scratch.cleave({"plugins", "fischer"});
  CHECK(unknown.status == 2);
  CHECK_THAT(unknown.err, Contains("did you mean 'fisher'?"));
}

TEST_CASE("new-plugin refuses what would not work, and overwrites nothing") {
  const Scratch scratch;
  scratch.write("mine/mine.cpp", "my work");
  const auto refusal = [&scratch](const Words& arguments) {
    const Finished finished = scratch.cleave(arguments);
    CHECK(finished.status == 2);
    return finished.err;
  };
  CHECK_THAT(refusal({"new-plugin", "mine"}), Contains("already exists"));
  CHECK_THAT(refusal({"new-plugin", "fisher"}), Contains("already taken"));
  CHECK_THAT(refusal({"new-plugin", "my plugin"}), Contains("cannot name a plugin"));
  CHECK_THAT(refusal({"new-plugin", "test"}), Contains("reserved"));
  CHECK_THAT(refusal({"new-plugin", "other", "--kind", "model"}),
             Contains("classifier, wrapper, dataset, metric, split or python"));
  CHECK(scratch.read("mine/mine.cpp") == "my work");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.path()), {}) == 1);
}

}  // namespace cleave::testing
