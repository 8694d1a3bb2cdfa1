#include "studies.hpp"

#include "engine/loading.hpp"

#include <fmt/core.h>
#include <catch2/catch.hpp>

namespace cleave::engine_test {
namespace {

constexpr std::size_t listed_features = 210;

// One table as full.arff and listed.arff: a few cells in each row, one column that is never 0 and has gaps,
// and a column of weights.
void write_both_forms(const testing::Scratch& folder, Random& random, std::size_t rows, std::size_t classes) {
  std::string header = "@relation r\n";
  for (std::size_t j = 0; j < listed_features; ++j) header += fmt::format("@attribute x{} numeric\n", j);
  header +=
      fmt::format("@attribute w numeric\n@attribute class {{c0,c1{}}}\n@data\n", classes > 2 ? ",c2" : "");
  std::string full = header;
  std::string listed = header;
  for (std::size_t i = 0; i < rows; ++i) {
    listed += '{';
    for (std::size_t j = 0; j <= listed_features; ++j) {
      const bool is_telling = j < 30 && j % classes == i % classes;
      std::string cell =
          random.below(is_telling ? 4 : 20) == 0 ? fmt::format("{}", 0.5 + std::abs(random.normal())) : "0";
      if (j == 0) cell = i % 17 == 3 ? "?" : fmt::format("{}", 8 + random.normal());
      if (j == listed_features) cell = fmt::format("{}", 0.5 * static_cast<double>(1 + random.below(4)));
      full += cell + ',';
      if (cell != "0") listed += fmt::format("{} {},", j, cell);
    }
    full += fmt::format("c{}\n", i % classes);
    listed += fmt::format("{} c{}}}\n", listed_features + 1, i % classes);
  }
  folder.write("full.arff", full);
  folder.write("listed.arff", listed);
}

// No pure lasso: two words of one row alone make its optimum ambiguous.
std::string chain_for_counts(Random& random) {
  std::string chain =
      pick(random, {"", "", "one_vs_one, ", "one_vs_rest, ", "class_weights, ", "calibrate, "});
  chain += pick(random, {"", "tfidf, ", "{log: {offset: 1}}, "});
  chain += pick(random, {"", "", "{select: {count: 60}}, "});
  if (random.below(8) == 0) return "[" + chain + "naive_bayes]";
  chain += pick(random, {"", "", "standardize, ", "standardize, ", "{pls: {components: 3}}, ",
                         "{pca: {components: 5}}, "});
  return "[" + chain +
         pick(random, {"linear_svm", "logistic", "{mse: {ridge: 2}}", "{logistic: {l1_ratio: 0.9}}",
                       "{linear_svm: {l1_ratio: 0.5, c: 0.2}}", "{mse: {ridge: 2, l1_ratio: 0.9}}",
                       "{logistic: {c: {tune: [0.01, 1]}}}", "{perceptron: {epochs: 3}}",
                       "{linear_machine: {epochs: 3}}", "nearest_mean", "{fisher: {shrinkage: auto}}",
                       "{shrunken_centroids: {threshold: 0.5}}"}) +
         "]";
}

bool is_held_sparsely(const testing::Scratch& folder, const std::string& config) {
  Registry registry = Registry::standard();
  const Experiment experiment = read_experiment(folder.write("e.yaml", config), registry);
  return load_datasets(experiment.datasets, experiment, registry, true).front()->table().values.sparse() !=
         nullptr;
}

}  // namespace

TEST_CASE("the sparse and dense forms of a table give the same predictions, over random chains") {
  const std::uint64_t seed = GENERATE(range(0, 12));
  Random random(seed);
  const testing::Scratch folder;
  write_both_forms(folder, random, seed % 3 == 0 ? 360 : 120, 2 + seed % 2);
  std::string methods;
  for (int i = 0; i < 6; ++i) methods += fmt::format("  m{}: {}\n", i, chain_for_counts(random));
  const auto config = [&](const char* file) {
    return fmt::format(
        "datasets: {{d: {{path: {}, {}}}}}\nmethods:\n{}validation: {{kfold: {{folds: 3}}}}\n"
        "tuning: {{validation: {{kfold: {{folds: 3}}}}}}\nmetrics: [accuracy, roc_auc]\n",
        file, seed % 4 < 2 ? "weight: w" : "drop: [w]", methods);
  };
  CAPTURE(seed, methods);
  REQUIRE(is_held_sparsely(folder, config("listed.arff")));
  REQUIRE(!is_held_sparsely(folder, config("full.arff")));
  const Results dense = compute_all(folder, config("full.arff"));
  const Results sparse = compute_all(folder, config("listed.arff"));
  for (std::size_t method = 0; method < dense.size(); ++method) {
    CAPTURE(method);
    CHECK(joined(sparse[method]).predicted == joined(dense[method]).predicted);
    CHECK(score_gap(joined(sparse[method]), joined(dense[method])) < 1e-3);
  }
}

}  // namespace cleave::engine_test
