#include "bench.hpp"

#include <sys/resource.h>

#include <random>

namespace cleave::testing {
namespace {

using Catch::Contains;

// AddressSanitizer holds on to what is freed.
#ifndef __SANITIZE_ADDRESS__

std::string gaussians(int rows, int features, int classes = 2) {
  return "{synthetic: {rows: " + std::to_string(rows) + ", features: " + std::to_string(features) +
         ", classes: " + std::to_string(classes) + "}}";
}

std::string sparse_words(const Bench& bench) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::string text;
  for (int row = 0; row < 20'000; ++row) {
    text += std::to_string(row % 4);
    for (int word = 0; word < 30; ++word)
      text += ' ' + std::to_string(1 + word * 5000 + random() % 5000) + ":1";
    text += '\n';
  }
  bench.write("d.svm", text);
  return "d.svm";
}

// One far row leaves the scatter no digits for the others.
std::string ill_conditioned(const Bench& bench) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::string text;
  for (int row = 0; row < 1000; ++row) {
    for (int column = 0; column < 500; ++column)
      text += row == 0 && column < 3 ? "1e11," : std::to_string(random() % 1000) + ',';
    text += row % 2 == 0 ? "a\n" : "b\n";
  }
  bench.write("d.csv", text);
  return "d.csv";
}

struct Measured {
  std::string dry_run;
  double peak = 0;  // of the worker, in MiB
};

Measured measure(const Bench& bench, const std::string& method, const std::string& dataset,
                 const std::string& threads) {
  bench.configure("m: " + method,
                  "metrics: [peak_memory]\nvalidation: {kfold: {folds: 3}}\ndatasets: {d: " + dataset + "}");
  Measured measured{bench.run_into("a.db", 0, {"--dry-run", "--threads", threads}).out};
  bench.run_into("a.db", 0, {"--threads", threads});
  measured.peak =
      std::stod(bench.query("a.db", "SELECT max(value) FROM fold_metrics WHERE metric = 'peak_memory'"));
  return measured;
}

TEST_CASE("the dry run's memory is above the measured peak, and within twice it") {
  const auto [method, dataset, threads] = GENERATE(table<std::string, std::string, std::string>({
      {"fisher", gaussians(60, 5), "1"},
      {"fisher", gaussians(400'000, 4), "1"},
      {"fisher", gaussians(1500, 900), "2"},
      {"fisher", gaussians(150, 30'000), "1"},
      {"[{pca: {components: 5}}, fisher]", gaussians(1000, 600), "1"},
      {"[calibrate, nearest_mean]", gaussians(300'000, 4), "1"},
      {"{logistic: {c: 0.01}}", gaussians(30'000, 100), "1"},
      {"[class_weights, fisher]", gaussians(6000, 500, 12), "1"},
      {"nearest_neighbor", gaussians(2000, 1500), "1"},
      {"{logistic: {c: 1, l1_ratio: 1}}", gaussians(90, 20'000), "1"},
      {"majority", "sparse", "1"},
      {"[tfidf, naive_bayes]", "sparse", "1"},
      {"[{select: {count: 50}}, fisher]", "sparse", "2"},
  }));
  const Bench bench("");
  const Measured measured =
      measure(bench, method, dataset == "sparse" ? sparse_words(bench) : dataset, threads);
  CAPTURE(method, dataset, measured.dry_run);
  const double estimate = number_after(measured.dry_run, "memory: up to ");
  CHECK(measured.peak <= estimate);
  // Whether two threads' fits overlap is a matter of timing.
  if (threads == "1") CHECK(estimate < 2 * measured.peak);
}

TEST_CASE("the dry run also bounds the memory of ill-conditioned data") {
  const Bench bench("");
  const Measured measured = measure(bench, GENERATE("fisher", "mse"), ill_conditioned(bench), "1");
  CAPTURE(measured.dry_run);
  const double estimate = number_after(measured.dry_run, "would take up to ");
  CHECK(measured.peak <= estimate);
  CHECK(estimate < 2 * measured.peak);
}

#endif

TEST_CASE("the memory budget runs fewer results at once, or refuses one that cannot fit") {
  const Bench bench("m: {faulty: {solitary: true}}", "memory: 150M");
  CHECK_THAT(bench.run_into("a.db", 0, {"--threads", "4"}).err, !Contains("crowded"));
  bench.configure("m: {faulty: {solitary: true}}", "memory: 50M");
  CHECK_THAT(bench.run_into("b.db", 2).err, Contains("method 'm' on dataset 'd' needs 132.0 MiB"));
  CHECK_FALSE(std::filesystem::exists(bench / "b.db"));
}

TEST_CASE("the memory budget also holds for the inner fits of one result") {
  const Bench bench("m: [calibrate, {faulty: {solitary: true}}]", "memory: 150M\nvalidation: holdout");
  CHECK_THAT(bench.run_into("a.db", 0, {"--threads", "4"}).err, !Contains("crowded"));
}

TEST_CASE("a drawn table past the scatter limit is refused before it is drawn") {
  const Bench bench("m: fisher", "datasets: {d: {synthetic: {rows: 21000, features: 16400}}}");
  CHECK_THAT(bench.run_into("a.db", 2).err, Contains("16384") || Contains("does not fit in"));
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  CHECK(used.ru_maxrss < 2'000'000);  // KiB, in any run so far; the table has 2,690,625
}

TEST_CASE("more results than memory can list are refused before any is listed") {
  const Bench bench("m: majority",
                    "memory: 3G\nvalidation: {kfold: {folds: 100, repeats: 100000}}\n"
                    "datasets: {d: {synthetic: {rows: 200}}}");
  CHECK_THAT(bench.run_into("a.db", 2).err, Contains("10000000 fold results") && Contains("fewer repeats"));
}

}  // namespace
}  // namespace cleave::testing
