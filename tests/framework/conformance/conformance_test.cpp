#include "support/scratch.hpp"

#include <catch2/catch.hpp>

#include <set>
#include <sstream>

namespace {

using Catch::Contains;
using namespace cleave::testing;

Finished check_fixture(const std::string& name, const Words& options) {
  Words arguments{"check-plugin", build_path("lib/test-plugins/" + name + ".so")};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Scratch().cleave(arguments);
}

// The names in the second column of the results as CSV.
std::set<std::string> checks_in(const std::string& csv) {
  std::set<std::string> checks;
  std::istringstream lines(csv.substr(csv.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = line.find(',') + 1;
    if (!line.starts_with(' ')) checks.insert(line.substr(start, line.find(',', start) - start));
  }
  return checks;
}

struct Fault {
  std::string plugin;
  std::string check;
  std::string words;
};

const std::vector<Fault> faults{
    {"bad_default", "declarations", "rate must be a number above 0"},
    {"crashes", "finite scores", "it crashed"},
    {"exits", "finite scores", "ended the process"},
    {"not_finite", "finite scores", "not finite"},
    {"forgets_its_map", "finite scores", ""},
    {"reversed", "orientation", "go to the other class"},
    {"centres_test_rows", "rows independent", "alone"},
    {"unnormalised", "probabilities", "sum to 0.367879"},
    {"contradictory", "probabilities", "not the most probable"},
    {"promises_probabilities", "probabilities", "gives none"},
    {"cannot_save", "save and load", ""},
    {"saves_too_little", "save and load", "other scores"},
    {"wrong_rest", "shortcuts", "fit_against_rest"},
    {"leaves_nothing_out", "shortcuts", "leave_one_out"},
    {"wrong_path", "shortcuts", "depth is 2"},
    {"divides_by_rows", "row weights", "w copies"},
    {"counts_rows", "row weights", "w copies"},
    {"empty_fold", "sound folds", "no row to test"},
    {"ignores_groups", "groups", "trains on a group"},
    {"needs_ten_rows", "few rows", "range"},
    {"same_repeats", "repeats", "all the same"},
    {"needs_two_features", "one feature", "bounds"},
    {"needs_spread", "constant feature", "not finite"},
    {"needs_two_rows", "class of one row", "not finite"},
    {"needs_many_rows", "more features than rows", "singular"},
    {"forgets_the_shift", "sparse rows", "other scores"},
    {"drifts", "repeatable", "another answer"},
    {"shares_scratch", "threads", "other threads"},
    {"divides_by_parameter", "invalid parameters", "scale: 0 is let through"},
    {"infinite", "finite value", "inf"},
    {"misses", "direction", "choose the worst"},
    {"favours_late_rows", "row order", "shuffled"},
    {"unguarded_recall", "sparse folds", "of one row"},
    {"one_class", "reads", "class"},
    {"unseeded", "repeatable", "another answer"},
    {"trusts_its_file", "bad files", "no InputError"},
};

}  // namespace

TEST_CASE("every check catches a plugin that is broken in its way") {
  const Finished fits = check_fixture("broken_fits", {"--format", "csv"});
  const Finished others = check_fixture("broken_others", {"--format", "csv"});
  CHECK(fits.status == 1);
  CHECK(others.status == 1);
  const std::string results = fits.out + others.out.substr(others.out.find('\n') + 1);
  std::set<std::string> proven;
  for (const Fault& fault : faults) {
    INFO(fault.plugin);
    const std::size_t start = results.find("\n" + fault.plugin + "," + fault.check + ",");
    REQUIRE(start != std::string::npos);
    CHECK_THAT(results.substr(start, results.find('\n', start + 1) - start),
               Contains(",failed,") && Contains(fault.words));
    proven.insert(fault.check);
  }
  CHECK(proven == checks_in(results));
}

TEST_CASE("a sound plugin passes, and a failure says what to fix") {
  CHECK(check_fixture("broken_fits", {"--only", "sound"}).status == 0);
  const Finished finished = check_fixture("broken_fits", {"--only", "needs_spread"});
  CHECK_THAT(finished.out, Contains("FAILED") && Contains("To fix: do not divide by a variance of 0"));
  CHECK_THAT(finished.err, Contains(" 1 failed"));
}

TEST_CASE("a crash while loading is reported, and a library that is refused is bad input") {
  const Finished crashed = check_fixture("crash_on_load", {});
  CHECK(crashed.status == 1);
  CHECK_THAT(crashed.out, Contains("loading: it crashed"));
  CHECK(check_fixture("absent", {}).status == 2);
  CHECK(check_fixture("broken_fits", {"--only", "fisher"}).status == 2);
}

TEST_CASE("the sources that the first release's new-plugin wrote still pass") {
  const std::string kind = GENERATE("classifier", "wrapper", "dataset", "metric");
  Words options;
  if (kind == "dataset")
    options = {"--set", "path=" + source_path("framework/templates/dataset.example").string()};
  const Finished finished = check_fixture("version1_" + kind, options);
  INFO(finished);
  CHECK(finished.status == 0);
}

TEST_CASE("a plugin that does not declare weights is refused for them by name") {
  const Scratch scratch;
  scratch.write("d.csv", "x,w,class\n1,1,a\n2,2,a\n3,1,b\n5,3,b\n");
  const auto [kind, use] =
      GENERATE(table<std::string, std::string>({{"classifier", "methods: {m: [pca, my_plugin]}"},
                                                {"metric", "methods: {m: fisher}\nmetrics: my_plugin"}}));
  scratch.write("e.yaml", "datasets: {d: {path: d.csv, weight: w}}\nvalidation: leave_one_out\n" + use);
  const Finished finished = scratch.cleave(
      {"run", "e.yaml", "--plugin-dir", build_path("lib/test-plugins/version1_" + kind + ".so")});
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Contains("weights, which my_plugin does not take"));
}

TEST_CASE("the built-in plugins pass") {
  std::size_t libraries = 0;
  for (const auto& entry : std::filesystem::directory_iterator(build_path("lib/cleave/plugins"))) {
    const Finished finished = Scratch().cleave({"check-plugin", entry.path()});
    INFO(finished);
    CHECK(finished.status == 0);
    ++libraries;
  }
  CHECK(libraries > 0);
}

TEST_CASE("the built-in datasets pass on a sample of their format") {
  using namespace std::string_literals;
  const Scratch scratch;
  const auto npy = [](const std::string& shape, const std::string& bytes) {
    std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': " + shape + ", }";
    header.resize(117, ' ');
    return "\x93NUMPY\1\0\x76\0"s + header + "\n" + bytes;
  };
  scratch.write("csv", "x,y,class\n1.5,2,a\n3,4,b\n2,7,a\n5,1,b\n");
  scratch.write("arff", "@relation r\n@attribute x numeric\n@attribute class {a,b}\n@data\n1,a\n3,b\n");
  scratch.write("libsvm", "+1 1:0.5 3:1\n-1 2:2\n");
  scratch.write("npy", npy("(2, 2)", "\1\2\3\4"));
  scratch.write("npy-labels", npy("(2,)", "\1\2"));
  scratch.write("idx", "\0\0\10\2\0\0\0\2\0\0\0\2\1\2\3\4"s);
  scratch.write("idx-labels", "\0\0\10\1\0\0\0\2\1\2"s);
  scratch.write("images/a/1.pgm", "P5 2 1 255\n\1\2");
  scratch.write("images/b/1.pgm", "P5 2 1 255\n\3\4");

  const std::string name = GENERATE("csv", "arff", "libsvm", "npy", "idx", "images", "inline");
  const std::string library = name == "inline" ? "generated.so" : "files.so";
  Words arguments{"check-plugin", build_path("lib/cleave/plugins") / library,
                  "--only",       name,
                  "--set",        name == "inline" ? "rows=[[1, a], [2, b]]" : "path=" + name};
  if (name == "npy" || name == "idx")
    arguments.insert(arguments.end(), {"--set", "labels=" + name + "-labels"});
  const Finished finished = scratch.cleave(arguments);
  INFO(finished);
  CHECK(finished.status == 0);
  CHECK_THAT(finished.out, !Contains("it needs"));
}
