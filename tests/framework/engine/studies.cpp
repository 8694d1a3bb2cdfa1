#include "studies.hpp"

#include <cleave/parallel.hpp>
#include <cleave/random.hpp>

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::engine_test {
namespace {

Study study_of(const testing::Scratch& folder, const std::string& config, bool reuse) {
  static Registry registry = Registry::standard();
  use_single_threaded_blas();
  return {read_experiment(folder.write("e.yaml", config), registry), registry, reuse};
}

}  // namespace

std::vector<std::vector<double>> Blobs::values() const {
  Random random(seed);
  std::vector<std::vector<double>> cells(rows, std::vector<double>(features));
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < features; ++j)
      cells[i][j] = 2 + random.normal() + (j % classes == i % classes ? separation : 0);
  }
  return cells;
}

void Blobs::write(const testing::Scratch& folder, const std::vector<std::vector<double>>& cells) const {
  std::string text;
  for (std::size_t j = 0; j < features; ++j) text += fmt::format("x{},", j);
  text += folds > 0 ? "fold,class\n" : "class\n";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const double cell : cells[i]) text += std::isnan(cell) ? "NA," : fmt::format("{},", cell);
    if (folds > 0) text += fmt::format("{},", i / classes % folds);
    text += fmt::format("c{}\n", i % classes);
  }
  folder.write("d.csv", text);
}

Plan plan_of(const testing::Scratch& folder, const std::string& config, bool reuse) {
  return study_of(folder, config, reuse).plan();
}

Results compute_all(const testing::Scratch& folder, const std::string& config, bool reuse, int threads) {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism,
                                    static_cast<std::size_t>(threads));
  Study study = study_of(folder, config, reuse);
  const std::size_t batches = study.plan().datasets.front().batches.size();
  Results results(study.plan().methods.size(), std::vector<Result>(batches));
  tbb::task_arena(threads).execute([&] {
    parallel_for(batches, [&](std::size_t batch) {
      const std::unique_ptr<Task> task = study.open(0, batch);
      parallel_for(results.size(),
                   [&](std::size_t method) { results[method][batch] = task->compute(method); });
    });
  });
  return results;
}

Predictions joined(const std::vector<Result>& results) {
  Predictions all;
  for (const Result& result : results) {
    INFO(result.message);
    REQUIRE(result.status == Result::Status::done);
    append(all, result.predictions);
  }
  return all;
}

double score_gap(const Predictions& a, const Predictions& b) {
  REQUIRE(a.scores.size() == b.scores.size());
  REQUIRE(a.log_probabilities == b.log_probabilities);
  const std::size_t classes = a.scores.size() / a.rows.size();
  double gap = 0;
  for (std::size_t row = 0; row < a.rows.size(); ++row) {
    double size = 1;
    double difference = 0;
    for (std::size_t i = row * classes; i < (row + 1) * classes; ++i) {
      if (std::isfinite(a.scores[i])) size = std::max(size, std::abs(a.scores[i]));
      if (a.scores[i] != b.scores[i]) difference = std::max(difference, std::abs(a.scores[i] - b.scores[i]));
    }
    gap = std::max(gap, difference / size);
  }
  return gap;
}

std::string pick(Random& random, const std::vector<std::string>& options) {
  return options[random.below(options.size())];
}

}  // namespace cleave::engine_test
