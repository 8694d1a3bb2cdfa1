#include "bench.hpp"

#include "runner/dispatcher.hpp"
#include "runner/jobs.hpp"

#include <csignal>
#include <random>
#include <set>

namespace cleave::testing {
namespace {

using Catch::Contains;

// One method, and for each dataset so many repeats of five folds.
Plan plan_with_repeats(const std::vector<std::uint32_t>& repeats) {
  Plan plan;
  for (const std::uint32_t count : repeats) {
    PlannedDataset& dataset = plan.datasets.emplace_back();
    dataset.series.push_back({Hash{1, plan.datasets.size()}, ""});
    for (std::uint32_t i = 0; i < 5 * count; ++i)
      dataset.batches.push_back({Batch::Kind::folds, i / 5 + 1, i % 5 + 1});
  }
  return plan;
}

runner::Jobs jobs_of(const Plan& plan, runner::Shard shard = {}) {
  const auto nothing = [](const SeriesRef& series) {
    return std::vector<bool>(series.data().batches.size());
  };
  return runner::find_workload(plan, shard, nothing).jobs;
}

}  // namespace

TEST_CASE("shards divide the tasks evenly, and leave none out") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<std::uint32_t> repeats(1 + random() % 4);
    for (std::uint32_t& count : repeats) count = random() % 4;
    const Plan plan = plan_with_repeats(repeats);
    const std::size_t tasks = jobs_of(plan).size();
    const std::size_t shards = 1 + random() % 12;
    std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
    for (std::size_t index = 1; index <= shards; ++index) {
      const runner::Jobs jobs = jobs_of(plan, {index, shards});
      REQUIRE(jobs.size() - tasks / shards <= 1);
      for (const runner::Job& job : jobs) REQUIRE(seen.emplace(job.dataset, job.batch).second);
    }
    REQUIRE(seen.size() == tasks);
  }
}

TEST_CASE("ranks keep to their own repeats, and get only quick jobs ahead") {
  const Plan plan = plan_with_repeats({2, 1});
  runner::Dispatcher dispatcher(plan, jobs_of(plan), {1, 2});
  CHECK(dispatcher.next_for(0).size() == 1);
  const runner::Jobs second = dispatcher.next_for(1);
  REQUIRE(second.size() == 2);
  CHECK(second.front().batch == 5);
  CHECK(dispatcher.next_for(0).empty());

  runner::Computed computed;
  computed.result.fit_seconds = GENERATE(1e-3, 60.0);
  dispatcher.finished(0, computed);
  CHECK(dispatcher.next_for(0).size() == (computed.result.fit_seconds < 1 ? 4 : 1));
}

TEST_CASE("merged shards equal one run, however often they are merged") {
  const Bench bench(
      "a: fisher, b: {fisher: {shrinkage: {tune: [0, 0.5]}}}",
      "permutations: 70\nmetrics: [accuracy, roc_auc]\nvalidation: {kfold: {folds: 5, repeats: 2}}");
  bench.run_into("whole.db");
  for (const std::string n : {"1", "2", "3"}) bench.run_into(n + ".db", 0, {"--shard", n + "/3"});
  bench.expect(0, {cleave_program(), "merge", "3.db", "1.db", "--db", "all.db"});
  CHECK(bench.query("all.db", "SELECT count(mean) + count(pooled) FROM summary") == "0");
  for (int round = 0; round < 2; ++round) {
    bench.expect(0, {cleave_program(), "merge", "1.db", "2.db", "all.db", "1.db", "--db", "all.db"});
    CHECK(bench.results("all.db") == bench.results("whole.db"));
    CHECK(bench.query("all.db", "SELECT count(*) FROM provenance") == "3");
  }
}

TEST_CASE("merge says when shards came from different kernels") {
  const Bench bench("a: fisher");
  for (const std::string n : {"1", "2"}) bench.run_into(n + ".db", 0, {"--shard", n + "/2"});
  CHECK_THAT(bench.expect(0, {cleave_program(), "merge", "1.db", "2.db", "--db", "same.db"}).err,
             !Contains("kernel"));
  bench.query("2.db", "UPDATE runs SET blas_kernel = 'Other'");
  CHECK_THAT(bench.expect(0, {cleave_program(), "merge", "1.db", "2.db", "--db", "mixed.db"}).err,
             Contains("different BLAS kernels") && Contains("Other"));
}

TEST_CASE("a merge that cannot finish changes nothing") {
  const Bench bench("a: fisher");
  for (const std::string n : {"1", "2", "3"}) bench.run_into(n + ".db", 0, {"--shard", n + "/3"});
  std::string reason = "3.db: the database is damaged";
  SECTION("a damaged source") { bench.query("3.db", "UPDATE predictions SET packed = x'00ff'"); }
  SECTION("another plan under the name") {
    bench.configure("a: mse");
    bench.run_into("3.db");
    reason = "the experiment 'e' has another plan";
  }
  const std::string before = bench.read("1.db");
  CHECK_THAT(bench.expect(2, {cleave_program(), "merge", "2.db", "3.db", "--db", "1.db"}).err,
             Contains(reason));
  CHECK((bench.read("1.db") == before));
}

#ifdef CLEAVE_MPIRUN

namespace {

// Starts no remote process, and talks through loopback and shared memory only.
Words mpirun_words(const Words& ranks) {
  Words words{"env",        "ASAN_OPTIONS=detect_leaks=0", CLEAVE_MPIRUN, "--oversubscribe", "--host",
              "localhost:3"};
  if (geteuid() == 0) words.emplace_back("--allow-run-as-root");
  // Open MPI 5 has neither of these settings, and starts local ranks without them.
  static const bool is_version_4 = Contains(") 4.").match(Scratch().run({CLEAVE_MPIRUN, "--version"}).out);
  if (is_version_4)
    words.insert(words.end(), {"--mca", "plm", "isolated", "--mca", "oob_tcp_if_include", "lo"});
  words.insert(words.end(), {"--mca", "pml", "ob1", "--mca", "btl", is_version_4 ? "self,vader" : "self,sm"});
  words.insert(words.end(), ranks.begin(), ranks.end());
  return words;
}

Words three_ranks(const std::string& database) {
  return mpirun_words({"-n", "3", cleave_program(), "run", "e.yaml", "--db", database, "--threads", "1"});
}

// Two ranks, each with its own arguments to `cleave run`. The colon that would say so crashes Open MPI 5.0.
Words unlike_ranks(const std::string& first, const std::string& second) {
  const std::string script =
      R"(if [ "$OMPI_COMM_WORLD_RANK" = 0 ]; then exec "$0" run $1; else exec "$0" run $2; fi)";
  return mpirun_words({"-n", "2", "sh", "-c", script, cleave_program(), first, second});
}

}  // namespace

TEST_CASE("three ranks give one process's results, also after losing a rank") {
  const Bench bench("a: fisher, slow: {faulty: {fault: hold}}",
                    "datasets: {d: {synthetic: {rows: 3000}}}\nkeep_scores: true");
  bench.run_into("single.db");
  bench.expect(0, three_ranks("ranks.db"));
  CHECK(bench.results("ranks.db") == bench.results("single.db"));
  CHECK(bench.query("ranks.db", "SELECT ranks, computed FROM provenance") == "3|10");

  bench.write("hold", "");
  Process job = bench.start(three_ranks("lost.db"));
  REQUIRE(eventually([&] { return bench.has_stored("lost.db", 1) && Contains("holding").match(job.err()); }));
  kill(number_after(job.err(), "of supervisor "), SIGKILL);
  CHECK(job.wait(60).status != 0);
  std::filesystem::remove(bench / "hold");
  bench.expect(0, three_ranks("lost.db"));
  CHECK(std::stoi(bench.last_computed("lost.db")) < 10);
  CHECK(bench.results("lost.db") == bench.results("single.db"));
}

TEST_CASE("a plugin that crashes on a rank fails only its own results") {
  const Bench bench("a: fisher, bad: {faulty: {fault: abort, always: true}}");
  bench.expect(1, three_ranks("a.db"));
  CHECK(bench.query("a.db", "SELECT method, done, failed FROM progress ORDER BY 1") == "a|5|0\nbad|0|5");
}

TEST_CASE("SIGTERM to mpirun lets rank 0 finish its last commit") {
  const Bench bench("a: fisher, slow: {faulty: {fault: hold}}");
  bench.write("hold", "");
  Process job = bench.start(three_ranks("a.db"));
  REQUIRE(eventually([&] { return bench.has_stored("a.db", 1) && Contains("holding").match(job.err()); }));
  // A reader holds that commit up until the other ranks have stopped their workers, and a little longer.
  SQLite::Database reader((bench / "a.db").string(), SQLite::OPEN_READONLY, 60'000);
  reader.exec("BEGIN; SELECT count(*) FROM results");
  kill(job.id(), SIGTERM);
  REQUIRE(eventually([&] { return is_gone(number_after(job.err(), "holding in worker ")); }));
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  reader.exec("COMMIT");
  job.wait(60);
  CHECK(bench.query("a.db", "SELECT state FROM provenance") == "interrupted");
}

TEST_CASE("ranks with different shards or databases compute nothing") {
  const Bench bench("a: fisher");
  const auto [option, first, second] = GENERATE(table<std::string, std::string, std::string>(
      {{"--shard", "1/2", "2/2"}, {"--db", "results/1.db", "results/2.db"}}));
  const Words ranks = unlike_ranks("e.yaml " + option + " " + first, "e.yaml " + option + " " + second);
  CHECK_THAT(bench.expect(2, ranks).err, Contains("rank 1 was given") && Contains(second));
  CHECK_FALSE(std::filesystem::exists(bench / "results"));
}

TEST_CASE("ranks that disagree on the plan compute nothing") {
  const Bench bench("a: fisher");
  bench.write("other/e.yaml", bench.read("e.yaml") + "seed: 5");
  const Words ranks = unlike_ranks("e.yaml", "other/e.yaml");
  CHECK_THAT(bench.expect(2, ranks).err, Contains("has another plan than rank 0"));
  CHECK_FALSE(std::filesystem::exists(bench / "results"));
}

#endif

}  // namespace cleave::testing
