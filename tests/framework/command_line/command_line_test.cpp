#include "support/scratch.hpp"

#include <catch2/catch.hpp>

namespace {

using Catch::Contains;
using namespace cleave::testing;

std::string usage_error(const Words& arguments) {
  const Finished finished = Scratch().cleave(arguments);
  INFO(finished);
  CHECK(finished.status == 2);
  CHECK(finished.out.empty());
  return finished.err;
}

// What bash offers for the last of the words.
std::string completions(const Words& words) {
  Words command{
      "bash", "-c",
      R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _cleave; echo -n "${COMPREPLY[*]}")",
      source_path("framework/cli/completion.bash"), cleave_program()};
  command.insert(command.end(), words.begin(), words.end());
  return Scratch().run(command).out;
}

}  // namespace

TEST_CASE("help and the version go to standard output") {
  const Scratch scratch;
  CHECK_THAT(scratch.cleave({"--version"}).out, Catch::StartsWith("cleave "));
  const Finished help = scratch.cleave({"--help"});
  CHECK(help.status == 0);
  CHECK(help.out.find("\n  run ") < help.out.find("\n  results "));
  CHECK_THAT(help.out, Contains("check-plugin") && !Contains("worker"));
  CHECK_THAT(scratch.cleave({"run", "--help"}).out, Contains("--db"));
  CHECK(scratch.cleave({"help", "run"}).out == scratch.cleave({"run", "-h"}).out);
}

TEST_CASE("bad usage gives status 2 and says what to do") {
  CHECK_THAT(usage_error({}), Contains("Commands:"));
  CHECK_THAT(usage_error({"resluts"}), Contains("did you mean 'results'?"));
  CHECK_THAT(usage_error({"study.yaml"}), Contains("cleave run study.yaml"));
  CHECK_THAT(usage_error({"run"}), Contains("CONFIG") && Contains("cleave run --help"));
  CHECK_THAT(usage_error({"plugins", "--fromat", "csv"}), Contains("--fromat"));
  CHECK_THAT(usage_error({"plugins", "--format", "xml"}), Contains("'xml'") && Contains("markdown"));
  CHECK_THAT(usage_error({"run", "e.yaml", "--threads", "-1"}), Contains("a whole number, not '-1'"));
}

TEST_CASE("a failed write to standard output is an error") {
  const Finished finished = Scratch().run({"sh", "-c", R"("$0" plugins >/dev/full)", cleave_program()});
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Contains("standard output"));
}

TEST_CASE("the shell completes commands, options and plugins") {
  CHECK(completions({"che"}) == "check-plugin");
  CHECK(completions({"run", "--thr"}) == "--threads");
  CHECK(completions({"report", "--out"}) == "--output");
  CHECK(completions({"plugins", "fish"}) == "fisher");
  CHECK(completions({"results", "--format", "la"}) == "latex");
  CHECK(completions({"run", "conf"}).empty());
}
