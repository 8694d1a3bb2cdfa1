#pragma once

#include "engine/study.hpp"
#include "support/scratch.hpp"

#include <cleave/random.hpp>

#include <string>
#include <vector>

namespace cleave::engine_test {

// Gaussian classes that take turns, as the file d.csv.
struct Blobs {
  std::size_t rows = 90;
  std::size_t features = 4;
  std::size_t classes = 3;
  std::uint64_t seed = 0;
  double separation = 1;
  std::size_t folds = 0;  // if set, there is a column called fold

  std::vector<std::vector<double>> values() const;  // NaN is written as a missing cell
  void write(const testing::Scratch& folder, const std::vector<std::vector<double>>& cells) const;
  void write(const testing::Scratch& folder) const { write(folder, values()); }
};

Plan plan_of(const testing::Scratch& folder, const std::string& config, bool reuse = true);

// For each method, its results on the first dataset, batch by batch.
using Results = std::vector<std::vector<Result>>;
Results compute_all(const testing::Scratch& folder, const std::string& config, bool reuse = true,
                    int threads = 2);

// Fails the test unless all the results are done.
Predictions joined(const std::vector<Result>& results);

// The largest gap between two runs' scores, each relative to its row's largest score.
double score_gap(const Predictions& a, const Predictions& b);

std::string pick(Random& random, const std::vector<std::string>& options);

}  // namespace cleave::engine_test
