#include "bench.hpp"

namespace cleave::testing {

using Catch::Contains;

TEST_CASE("two config files of one name are two experiments, and one that moves or changes is one") {
  const Bench bench("a: fisher");
  const auto run_in = [&](const std::string& folder) {
    return bench.expect(0, {"env", "-C", folder, cleave_program(), "run", "config.yaml", "--db", "../a.db"})
        .err;
  };
  const auto experiments = [&] {
    return bench.query("a.db", "SELECT experiment, method FROM progress ORDER BY 1");
  };
  const std::string rest = "datasets: {d: d.csv}\nvalidation: resubstitution\n";
  for (const std::string folder : {"a", "b"}) {
    bench.write(folder + "/d.csv", "x,class\n1,p\n2,p\n3,q\n5,q\n");
    bench.write(folder + "/config.yaml", rest + "methods: {first: fisher}");
  }
  run_in("a");
  SECTION("a copy") {
    run_in("b");
    CHECK(experiments() == "config|first");
  }
  SECTION("the same text, beside other data") {
    bench.write("b/d.csv", "x,class\n1,p\n2,p\n3,q\n7,q\n");
    run_in("b");
    CHECK(experiments() == "b/config|first\nconfig|first");
  }
  bench.write("b/config.yaml", rest + "methods: {second: mse}");
  SECTION("moved and edited") {
    std::filesystem::remove_all(bench / "a");
    run_in("b");
    CHECK(experiments() == "config|second");
  }
  SECTION("a name that the config gives") {
    bench.write("b/config.yaml", bench.read("b/config.yaml") + "\nname: config");
    run_in("b");
    CHECK(experiments() == "config|second");
  }
  SECTION("another config, which keeps its name when it is moved and edited") {
    CHECK_THAT(run_in("b"), Contains("is named 'b/config'"));
    std::filesystem::rename(bench / "b", bench / "c");
    run_in("c");
    std::filesystem::remove_all(bench / "a");
    bench.write("c/config.yaml", rest + "methods: {third: mse}");
    run_in("c");
    CHECK(experiments() == "b/config|third\nconfig|first");
  }
}

TEST_CASE("a run prints its own leaderboard, though another has taken the name meanwhile") {
  const Bench bench("patient: {faulty: {fault: hold}}", "name: shared\npermutations: 19");
  bench.write("hold", "");
  Process slow = bench.start(Bench::run_words("a.db"));
  REQUIRE(eventually([&] { return bench.has_stored("a.db", 0); }));
  bench.configure("hasty: fisher", "name: shared");
  bench.run_into("a.db");
  std::filesystem::remove(bench / "hold");
  CHECK_THAT(slow.wait(60).out, Contains("patient") && !Contains("hasty"));
}

}  // namespace cleave::testing
