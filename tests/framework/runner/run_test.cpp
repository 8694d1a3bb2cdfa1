#include "bench.hpp"

namespace cleave::testing {

using Catch::Contains;

TEST_CASE("a run computes exactly what has changed") {
  const std::string rest =
      "plugins: [own.so]\ndatasets: {d: {synthetic: {seed: 1}}, e: {synthetic: {seed: 2}}}";
  const Bench bench("a: fisher, own: faulty", rest);
  std::filesystem::copy_file(build_path("lib/test-plugins/faulty.so"), bench / "own.so");
  bench.run_into("a.db");
  REQUIRE(bench.last_computed("a.db") == "20");
  std::string computed = "10";
  SECTION("nothing") { computed = "0"; }
  SECTION("a name") {
    bench.configure("renamed: fisher, twin: fisher, own: faulty", rest);
    computed = "0";
  }
  SECTION("a new method, under two names") {
    bench.configure("a: fisher, own: faulty, b: mse, c: mse", rest);
  }
  SECTION("a parameter") { bench.configure("a: {fisher: {shrinkage: 0.5}}, own: faulty", rest); }
  SECTION("a plugin's binary") { bench.write("own.so", bench.read("own.so") + "rebuilt"); }
  SECTION("one dataset") {
    bench.configure("a: fisher, own: faulty",
                    "plugins: [own.so]\ndatasets: {d: {synthetic: {seed: 1}}, e: {synthetic: {seed: 3}}}");
  }
  SECTION("more repeats") {
    bench.configure("a: fisher, own: faulty", rest + "\nvalidation: {kfold: {folds: 5, repeats: 3}}");
    computed = "40";
  }
  bench.run_into("a.db");
  CHECK(bench.last_computed("a.db") == computed);
  bench.run_into("fresh.db", 0, {"--threads", "16"});
  CHECK(bench.results("a.db") == bench.results("fresh.db"));
}

TEST_CASE("fewer repeats and other numbers of permutations give a fresh run's results") {
  const Bench bench("a: fisher", "permutations: 50\nvalidation: {kfold: {folds: 5, repeats: 3}}");
  bench.run_into("a.db");
  for (const std::string permutations : {"50", "70", "10"}) {
    bench.configure("a: fisher",
                    "permutations: " + permutations + "\nvalidation: {kfold: {folds: 5, repeats: 2}}");
    bench.run_into("a.db");
    bench.run_into(permutations + ".db");
    CHECK(bench.results("a.db") == bench.results(permutations + ".db"));
    CHECK(bench.query("a.db", "SELECT count(p) FROM permutation_tests") == "3");
  }
}

TEST_CASE("new metrics are measured on the stored predictions, where those are enough") {
  const std::string methods =
      "a: fisher, tuned: {fisher: {shrinkage: {tune: [0, 0.9]}}}, g: [{pca: {components: {grid: [1, 9]}}}, "
      "fisher]";
  const auto [before, after, computed] = GENERATE(table<std::string, std::string, std::string>({
      {"metrics: [accuracy]", "metrics: [accuracy, kappa, chatty]", "0"},
      {"metrics: [accuracy]", "metrics: [kappa, accuracy]", "5"},  // tuning follows the first
      {"metrics: [accuracy]", "metrics: [accuracy, roc_auc]", "15"},
      {"metrics: [accuracy]\nkeep_scores: true", "metrics: [accuracy, roc_auc]", "0"},
      {"metrics: [accuracy, roc_auc]", "metrics: [accuracy]", "0"},
      {"metrics: [accuracy]\npermutations: 19", "metrics: [accuracy, kappa]\npermutations: 19", "3"},
  }));
  CAPTURE(before, after);
  const Bench bench(methods, before + "\nkeep_weights: true");
  bench.run_into("a.db");
  bench.configure(methods, after + "\nkeep_weights: true");
  CHECK_THAT(bench.run_into("a.db", 0, {"--dry-run"}).out, Contains("  " + computed + " results to compute"));
  bench.run_into("a.db");
  CHECK(bench.last_computed("a.db") == computed);
  bench.run_into("fresh.db");
  CHECK(bench.results("a.db") == bench.results("fresh.db"));
}

TEST_CASE("bad input and a dry run leave no database") {
  const Bench bench("a: fisher, b: mse");
  SECTION("a dry run") {
    CHECK_THAT(bench.run_into("new/a.db", 0, {"--dry-run"}).out,
               Contains("10 results to compute") && Contains("10 fits"));
  }
  SECTION("config") {
    bench.configure("a: fishr");
    CHECK_THAT(bench.run_into("new/a.db", 2).err, Contains("e.yaml:1") && Contains("'fisher'"));
  }
  SECTION("data") {
    bench.write("d.csv", "x,class\n1,a\n2,b,3\n");
    bench.configure("a: fisher", "datasets: {d: d.csv}");
    CHECK_THAT(bench.run_into("new/a.db", 2).err, Contains("d.csv"));
  }
  SECTION("shard") {
    const std::string shard = GENERATE("0/3", "4/3", "3", "1/0", "1/2x", "/2");
    CHECK_THAT(bench.run_into("new/a.db", 2, {"--shard", shard}).err, Contains("I/N"));
  }
  CHECK_FALSE(std::filesystem::exists(bench / "new"));
}

TEST_CASE("a skipped grid point is no failure") {
  const Bench bench("m: [{pca: {components: {grid: [1, 9]}}}, fisher]");
  bench.run_into("a.db");
  CHECK(bench.query("a.db", "SELECT done, failed, skipped FROM progress ORDER BY method") == "5|0|0\n0|0|5");
  CHECK(bench.query("a.db", "SELECT DISTINCT method FROM skips") == "m[components=9]");
}

TEST_CASE("a user's metric is pooled, and its prints stay out of the results") {
  const Bench bench("a: fisher", "metrics: [chatty]");
  const Finished finished = bench.run_into("a.db");
  CHECK_THAT(finished.out, Contains("chatty") && !Contains("measuring"));
  CHECK_THAT(finished.err, Contains("measuring 12 rows") && Contains("measuring 60 rows"));
  CHECK(bench.query("a.db", "SELECT mean, pooled FROM summary WHERE metric = 'chatty'") == "12.0|60.0");

  for (const std::string n : {"1", "2"}) bench.run_into(n + ".db", 0, {"--shard", n + "/2"});
  Words merge{cleave_program(), "merge", "1.db", "2.db", "--db", "all.db"};
  CHECK_THAT(bench.expect(2, merge).err, Contains("'chatty'") && Contains("--plugin-dir"));
  std::filesystem::copy_file(build_path("lib/test-plugins/faulty.so"), bench / "faulty.so");
  merge.insert(merge.end(), {"--plugin-dir", "."});
  bench.expect(0, merge);
  CHECK(bench.results("all.db") == bench.results("a.db"));
}

TEST_CASE("export keeps text as text, and has groups and scores") {
  const Bench bench("'a,b': majority",
                    "datasets: {d: {csv: {path: d.csv, group: who}}}\nvalidation: resubstitution\n"
                    "metrics: [accuracy]\nkeep_scores: true");
  bench.write("d.csv", "x,who,class\n1,p,-1\n2,\"q\"\"\",=1+1\n3,p,-1\n4,r,-1\n");
  bench.run_into("a.db");
  const std::string predictions = bench.cleave({"export", "predictions", "--db", "a.db"}).out;
  CHECK_THAT(predictions, Catch::StartsWith("experiment,dataset,method,repeat,fold,row,truth,predicted,group,"
                                            "score_kind,score_-1,score_=1+1\n"
                                            "e,d,\"a,b\",1,1,1,-1,-1,p,log_probability,-0.287682072451"));
  CHECK_THAT(predictions, Contains("'=1+1") && Contains(",\"q\"\"\",") && !Contains(",=1+1"));
  CHECK_THAT(bench.cleave({"export", "metrics", "--db", "a.db"}).out,
             Catch::StartsWith(
                 "experiment,dataset,method,repeat,fold,metric,value\ne,d,\"a,b\",1,1,accuracy,0.75\n"));
  CHECK(bench.cleave({"export", "scores", "--db", "a.db"}).status == 2);
}

TEST_CASE("every example query finds something") {
  const Bench bench("a: majority, b: {fisher: {shrinkage: {tune: [0, 0.5]}}}", "keep_weights: true");
  bench.run_into("a.db");
  int queries = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("results"))) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".sql") continue;
    CAPTURE(file);
    CHECK_FALSE(bench.query("a.db", read_file(file)).empty());
    ++queries;
  }
  CHECK(queries > 0);
  CHECK(bench.query("a.db", read_file(source_path("results/mean_ranks.sql"))) == "e|b|1.0|1\ne|a|2.0|1");
}

TEST_CASE("a database of the first format is read, merged and added to") {
  const std::filesystem::path fixtures = source_path("tests/framework/runner/version1");
  const Bench bench("a: fisher");
  std::filesystem::copy_file(fixtures / "results.db", bench / "old.db");
  bench.expect(0, {cleave_program(), "merge", "old.db", "--db", "merged.db"});
  std::filesystem::copy_file(fixtures / "results.db", bench / "upgraded.db");
  bench.expect(0, {cleave_program(), "merge", "upgraded.db", "--db", "upgraded.db"});
  CHECK(bench.results("merged.db") == bench.results("upgraded.db"));
  bench.run_into("old.db");
  for (const std::string what : {"predictions", "metrics"}) {
    CHECK(bench.cleave({"export", what, "--db", "old.db", "--experiment", "first"}).out ==
          read_file(fixtures / (what + ".csv")));
  }
  CHECK_THAT(bench.expect(0, {cleave_program(), "results", "--db", "old.db"}).out, Contains("tuned"));
}

}  // namespace cleave::testing
