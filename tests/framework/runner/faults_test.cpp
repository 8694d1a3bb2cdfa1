#include "bench.hpp"

#include <csignal>
#include <random>

namespace cleave::testing {

using Catch::Contains;

TEST_CASE("a misbehaving plugin fails only its own result") {
  const auto [fault, status, message] = GENERATE(table<std::string, std::string, std::string>({
      {"segfault", "crashed", "signal 11"},
      {"abort", "crashed", "signal 6"},
      {"exit", "crashed", "exited with status 0"},
      {"throw", "error", "no luck"},
      {"throw_number", "error", "not a std::exception"},
      {"allocate", "out_of_memory", "out of memory"},
      {"killed", "out_of_memory", "SIGKILL"},
      {"hang", "timeout", "timeout of 0.5 s"},
  }));
  CAPTURE(fault);
  const Bench bench("good: fisher, bad: {faulty: {fault: " + fault + "}}",
                    fault == "hang" ? "timeout: 0.5" : "");
  bench.run_into("a.db", 1, {"--threads", "4"});
  CHECK(bench.query("a.db", "SELECT method, status FROM failures") == "bad|" + status);
  CHECK_THAT(bench.query("a.db", "SELECT message FROM failures"), Contains(message));
  CHECK(bench.query("a.db",
                    "SELECT method, mean IS NULL, pooled IS NULL, folds, failed FROM summary "
                    "WHERE metric = 'accuracy' ORDER BY 1") == "bad|1|1|4|1\ngood|0|0|5|0");
}

TEST_CASE("a method that always crashes leaves the others' results as they are, and is tried again") {
  const Bench bench("good: fisher");
  bench.run_into("clean.db");
  bench.configure("bad: {faulty: {fault: segfault, always: true}}, good: fisher");
  bench.run_into("a.db", 1, {"--threads", "16"});
  CHECK(bench.query("a.db", "SELECT method, status, count(*) FROM failures GROUP BY 1, 2") ==
        "bad|crashed|5");
  const std::string good = "SELECT * FROM fold_metrics WHERE metric = 'accuracy' ORDER BY fold";
  CHECK(bench.query("a.db", good) == bench.query("clean.db", good));
  bench.run_into("a.db", 1);
  CHECK(bench.last_computed("a.db") == "5");
}

TEST_CASE("a result that crashes only beside others is not failed") {
  const Bench bench("m: {faulty: {solitary: true}}");
  bench.write("await_company", "");
  CHECK_THAT(bench.run_into("a.db", 0, {"--threads", "4"}).err, Contains("crowded"));
  CHECK(bench.query("a.db", "SELECT done, failed FROM progress") == "5|0");
}

TEST_CASE("a plugin that leaks memory fails no result") {
  const Bench bench("leaky: {faulty: {fault: leak, always: true}}, good: faulty");
  bench.run_into("a.db", 0, {"--threads", GENERATE("1", "4")});
  CHECK(bench.query("a.db", "SELECT sum(done) FROM progress") == "10");
}

TEST_CASE("a metric that crashes on pooled rows loses only its pooled value") {
  const Bench bench("a: fisher", "metrics: [brittle, accuracy]");
  CHECK_THAT(bench.run_into("a.db").err, Contains("brittle has no pooled value") && Contains("signal 11"));
  CHECK(bench.query("a.db",
                    "SELECT metric, mean IS NULL, pooled IS NULL FROM summary "
                    "WHERE metric NOT LIKE '%seconds'") == "brittle|0|1\naccuracy|0|0");
}

TEST_CASE("a plugin's child process is not left behind") {
  const Bench bench("bad: {faulty: {fault: child}}");
  const pid_t child = number_after(bench.run_into("a.db", 1).err, "left child ");
  CHECK(eventually([&] { return is_gone(child); }));
}

TEST_CASE("a stopped run keeps what was finished, leaves no worker, and resumes") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGKILL);
  const Bench bench("good: fisher, slow: {faulty: {fault: hold}}");
  const Finished whole = bench.run_into("whole.db");
  CHECK_THAT(whole.out, !Contains("holding"));

  bench.write("hold", "");
  Process process = bench.start(Bench::run_words("a.db", {"--threads", "2"}));
  REQUIRE(eventually([&] { return bench.has_stored("a.db", 9); }));
  kill(process.id(), signal);
  kill(-process.id(), signal);  // as `timeout` does
  const Finished stopped = process.wait(60);
  CHECK(stopped.status == (signal == SIGKILL ? 128 + SIGKILL : 130));
  if (signal != SIGKILL) CHECK_THAT(stopped.err, Contains("9 of 10 results") && Contains("same command"));
  const pid_t worker = number_after(stopped.err, "holding in worker ");
  CHECK(eventually([&] { return is_gone(worker); }));

  std::filesystem::remove(bench / "hold");
  bench.run_into("a.db");
  CHECK(bench.last_computed("a.db") == "1");
  CHECK(bench.results("a.db") == bench.results("whole.db"));
}

TEST_CASE("a mapped file that changes stops the run before a result from it is stored") {
  const auto array = [](const std::string& shape, const std::vector<double>& numbers) {
    std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (" + shape + "), }";
    header.resize(117, ' ');
    return std::string("\x93NUMPY\1\0v\0", 10) + header + '\n' +
           std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double));
  };
  const Bench bench("m: {faulty: {fault: hold, always: true}}",
                    "datasets: {d: {npy: {path: x.npy, labels: y.npy}}}\nvalidation: resubstitution");
  bench.write("x.npy", array("4, 1", {0.5, 1.5, 7.5, 8.5}));
  bench.write("y.npy", array("4,", {0, 0, 1, 1}));
  bench.write("hold", "");
  Process process = bench.start(Bench::run_words("a.db"));
  REQUIRE(eventually([&] { return Contains("holding").match(process.err()); }));
  std::fstream(bench / "x.npy", std::ios::in | std::ios::out) << array("4, 1", {0.5, 7.5, 1.5, 8.5});
  std::filesystem::remove(bench / "hold");
  const Finished stopped = process.wait(60);
  CHECK(stopped.status == 2);
  CHECK_THAT(stopped.err, Contains("x.npy") && Contains("changed"));
  CHECK(bench.query("a.db", "SELECT count(*) FROM results") == "0");
}

TEST_CASE("kills at random moments damage nothing") {
  const Bench bench("a: fisher, b: mse", "validation: {kfold: {folds: 5, repeats: 100}}");
  const auto began = std::chrono::steady_clock::now();
  bench.run_into("whole.db");
  const auto duration = std::chrono::steady_clock::now() - began;
  std::mt19937 random(1);
  for (int round = 0; round < 8; ++round) {
    const Process process = bench.start(Bench::run_words("a.db"));  // killed at the end of the round
    std::this_thread::sleep_for(duration * (random() % 100) / 100);
  }
  bench.run_into("a.db");
  CHECK(bench.query("a.db", "PRAGMA integrity_check") == "ok");
  CHECK(bench.results("a.db") == bench.results("whole.db"));
}

TEST_CASE("a database that cannot be used is refused, and left as it is") {
  const Bench bench("a: fisher");
  bench.run_into("a.db");
  bench.configure("a: fisher, b: mse", "validation: {kfold: {folds: 5, repeats: 100}}");
  Words command = Bench::run_words("a.db");
  std::string reason = "is not a cleave database";
  SECTION("another program's") {
    std::filesystem::remove(bench / "a.db");
    bench.query("a.db", "CREATE TABLE invoices (total REAL)");
  }
  SECTION("text") { bench.write("a.db", GENERATE("x", "name,class\n1,a\n")); }
  SECTION("newer") {
    bench.query("a.db", "PRAGMA user_version = 99");
    reason = "newer cleave";
  }
  SECTION("cut short") {
    std::filesystem::resize_file(bench / "a.db", std::filesystem::file_size(bench / "a.db") / 2);
    reason = "damaged";
  }
  SECTION("read-only") {
    std::filesystem::permissions(bench / "a.db", std::filesystem::perms::owner_read);
    if (geteuid() == 0) command.insert(command.begin(), {"setpriv", "--bounding-set=-dac_override"});
    reason = "read-only";
  }
  SECTION("with no room to grow") {
    const std::string size = std::to_string(std::filesystem::file_size(bench / "a.db"));
    command.insert(command.begin(), {"prlimit", "--fsize=" + size});
    reason = "the disk is full";
  }
  const std::string before = bench.read("a.db");
  const std::string stored = reason == "the disk is full" ? bench.results("a.db") : "";
  CHECK_THAT(bench.expect(2, command).err, Contains("a.db: ") && Contains(reason));
  if (stored.empty()) {
    CHECK((bench.read("a.db") == before));
  } else {
    bench.configure("a: fisher");
    bench.run_into("a.db");
    CHECK(bench.last_computed("a.db") == "0");
    CHECK(bench.results("a.db") == stored);
  }
}

TEST_CASE("sixteen runs share one new database") {
  const Bench bench("a: fisher");
  std::vector<std::unique_ptr<Process>> runs;
  for (int n = 0; n < 16; ++n) {
    // Pairs of runs compute the same results.
    const std::string name = "e" + std::to_string(n) + ".yaml";
    bench.write(name, bench.read("e.yaml") + "seed: " + std::to_string(n / 2));
    runs.push_back(
        std::make_unique<Process>(Words{cleave_program(), "run", name, "--db", "new/one.db"}, bench.path()));
  }
  for (const auto& run : runs) {
    const Finished finished = run->wait();
    INFO(finished);
    CHECK(finished.status == 0);
  }
  CHECK(bench.query("new/one.db", "SELECT count(mean), sum(folds) FROM summary WHERE metric = 'accuracy'") ==
        "16|80");
  CHECK(bench.query("new/one.db", "SELECT count(*) FROM predictions") == "40");
}

}  // namespace cleave::testing
