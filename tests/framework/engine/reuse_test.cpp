#include "studies.hpp"

#include <cleave/random.hpp>
#include <cleave/routes.hpp>

#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace cleave::engine_test {
namespace {

std::string random_chain(Random& random, const Blobs& data) {
  std::string chain = pick(random, {"", "standardize, ", "standardize, "});
  if (data.features <= 8)
    chain += pick(random, {"", "polynomial, ", data.features <= 4 ? "{polynomial: {degree: 3}}, " : ""});
  chain += pick(random, {"", "", "standardize, ", "{pca: {components: 2}}, "});
  chain += pick(
      random, {"", "", "one_vs_one, ", "{one_vs_rest: {undecided: reject}}, ", "one_vs_one, standardize, "});
  return "[" + chain +
         pick(random, {"{fisher: {shrinkage: 0.2}}", "{fisher: {shrinkage: auto}}", "{mse: {ridge: 2}}",
                       "nearest_mean", "{gaussian_bayes: {shrinkage: 0.3}}"}) +
         "]";
}

void check_reuse_agrees(const testing::Scratch& folder, const std::string& config, double tolerance) {
  CAPTURE(config);
  const Results reused = compute_all(folder, config, true);
  const Results direct = compute_all(folder, config, false);
  for (std::size_t method = 0; method < reused.size(); ++method) {
    CAPTURE(method);
    CHECK(joined(reused[method]).predicted == joined(direct[method]).predicted);
    CHECK(score_gap(joined(reused[method]), joined(direct[method])) < tolerance);
  }
}

// Thresholds so low that small tables take the routes of large ones.
class LoweredThresholds {
 public:
  explicit LoweredThresholds(bool lowered = true) {
    if (!lowered) return;
    set_route_policy({.fewest_kept_rows = 2,
                      .fan_out = 3,
                      .summary_cells = 64,
                      .one_pass_chunks = 1,
                      .integer_features = 2,
                      .integer_rows = 4,
                      .fewest_path_shifts = 2,
                      .parallel_operations = 0});
  }
  LoweredThresholds(const LoweredThresholds&) = delete;
  LoweredThresholds& operator=(const LoweredThresholds&) = delete;
  ~LoweredThresholds() { set_route_policy({}); }
};

TEST_CASE("each route is taken where it should be, and agrees with --no-reuse") {
  using Cells = std::vector<std::vector<double>>;
  struct Case {
    Route route;
    std::string method;
    std::size_t features = 4;
    std::function<void(Cells&)> change = [](Cells& /*cells*/) {};
    std::string validation = "{kfold: {folds: 4}}";
  };
  const auto with_gap = [](Cells& cells) { cells[3][1] = std::nan(""); };
  const auto with_outlier = [](Cells& cells) { cells[3][1] = 1e7; };
  const auto rounded = [](Cells& cells) {
    for (std::vector<double>& row : cells)
      std::ranges::transform(row, row.begin(), [](double x) { return std::round(9 * x); });
  };
  const auto nearly_equal = [](Cells& cells) {
    for (std::vector<double>& row : cells) row[1] += (row[0] *= 1e6);
  };
  const std::vector<Case> cases{
      {Route::merged_scatter, "fisher"},
      {Route::one_pass, "fisher"},
      {Route::small_integers, "fisher", 4, rounded},
      {Route::mapped_scatter, "[standardize, {pca: {components: 2}}, fisher]"},
      {Route::class_scatters, "[one_vs_one, fisher]"},
      {Route::shared_expansion, "[polynomial, {mse: {ridge: 1}}]"},
      {Route::rescaled_expansion, "[standardize, polynomial, {mse: {ridge: 1}}]"},
      {Route::flagged_gaps, "fisher", 4, with_gap},
      {Route::root_of_rows, "[standardize, fisher]", 4, nearly_equal},
      {Route::shared_gram, "{mse: {ridge: 1}}", 90},
      {Route::known_coordinates, "{fisher: {shrinkage: 0.2}}", 90},
      {Route::qr_basis, "{mse: {ridge: 1}}", 90, with_outlier},
      {Route::shifted_path, "{mse: {ridge: {tune: [100, 1]}}}"},
      {.route = Route::closed_form, .method = "{fisher: {shrinkage: auto}}", .validation = "leave_one_out"}};
  const Case& tried = cases[GENERATE_COPY(range(std::size_t{0}, cases.size()))];
  const std::string weight = GENERATE("", ", weight: x2");
  const Blobs data{.rows = tried.features == 4 ? 320U : 40U, .features = tried.features};
  Cells cells = data.values();
  tried.change(cells);
  for (std::size_t i = 0; !weight.empty() && i < cells.size(); ++i)
    cells[i][2] = static_cast<double>(i % 7 % 4);
  const testing::Scratch folder;
  data.write(folder, cells);

  const LoweredThresholds thresholds;
  const std::string config =
      fmt::format("datasets: {{d: {{path: d.csv{}}}}}\nkeep_scores: true\nvalidation: {}\nmethods: {{m: {}}}",
                  weight, tried.validation, tried.method);
  CAPTURE(config);
  const std::size_t before = times_taken(tried.route);
  const Predictions reused = joined(compute_all(folder, config, true).front());
  CHECK(times_taken(tried.route) > before);
  CHECK(score_gap(reused, joined(compute_all(folder, config, false).front())) < 1e-6);
}

TEST_CASE("reuse and --no-reuse agree over random chains and shapes") {
  const std::uint64_t seed = GENERATE(range(0U, 60U));
  const LoweredThresholds thresholds(seed % 2 == 1);
  Random random(seed);
  const bool is_wide = seed % 5 == 0;
  const Blobs data{.rows = (is_wide ? 24 : 60) + random.below(is_wide ? 16 : 200),
                   .features = is_wide ? 50 + random.below(50) : 2 + random.below(7),
                   .classes = 2 + random.below(3),
                   .seed = seed};
  std::vector<std::vector<double>> cells = data.values();
  for (std::vector<double>& row : cells) {
    if (seed % 7 == 1) row[0] = row[0] > 2 ? 1 : 0;
    if (seed % 7 == 2 && data.features > 2) row[0] = 0.1;
    if (seed % 7 == 3 && random.below(10) == 0) row[1] = std::nan("");
  }
  const testing::Scratch folder;
  data.write(folder, cells);
  const std::string validation = pick(random, {"kfold", "{kfold: {folds: 3, repeats: 2}}",
                                               "{kfold: {folds: 20}}", "holdout", "leave_one_out"});
  CAPTURE(seed);
  const std::string first = random_chain(random, data);
  check_reuse_agrees(
      folder,
      fmt::format("datasets: {{d: d.csv}}\nkeep_scores: true\nvalidation: {}\nmethods: {{a: {}, b: {}}}",
                  validation, first, random_chain(random, data)),
      1e-7);
}

TEST_CASE("an outlier among the test rows does not reach the shared expansion") {
  const Blobs data{.rows = 120};
  std::vector<std::vector<double>> cells = data.values();
  cells[5][1] = GENERATE(30.0, 1e4, 1e12);
  const testing::Scratch folder;
  data.write(folder, cells);
  check_reuse_agrees(folder,
                     "datasets: {d: d.csv}\nkeep_scores: true\nmethods: {m: [standardize, {polynomial: "
                     "{degree: 3}}, {mse: {ridge: 1}}]}",
                     1e-6);
}

TEST_CASE("leave-one-out in closed form equals refitting") {
  const Blobs data{.rows = 60, .features = GENERATE(4U, 80U), .classes = GENERATE(2U, 3U)};
  std::vector<std::vector<double>> cells = data.values();
  if (data.features == 4) {
    for (std::vector<double>& row : cells) row[3] = 0;
    cells[9][3] = 1;  // a leverage of 1
  }
  const testing::Scratch folder;
  data.write(folder, cells);
  check_reuse_agrees(folder, R"(
datasets: {d: d.csv}
validation: leave_one_out
keep_scores: true
methods: {a: fisher, b: {fisher: {shrinkage: 0.3, priors: equal}}, c: mse, d: {mse: {ridge: 5}}})",
                     1e-5);
}

TEST_CASE("results are the same to the last bit on 1 and 16 threads, and beside other methods") {
  const testing::Scratch folder;
  Blobs{.rows = 9000, .features = 12}.write(folder);
  const std::string start =
      "datasets: {d: d.csv}\nkeep_scores: true\nmethods:\n  a: [standardize, polynomial, one_vs_one, "
      "fisher]\n";
  const Results alone = compute_all(folder, start, true, 1);
  const Results crowded = compute_all(
      folder, start + "  b: [standardize, polynomial, {mse: {ridge: {tune: [1, 9]}}}]\n  c: fisher", true,
      16);
  const bool same_scores = joined(alone[0]).scores == joined(crowded[0]).scores;
  CHECK(same_scores);
}

}  // namespace
}  // namespace cleave::engine_test
