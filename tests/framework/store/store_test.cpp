#include "sql.hpp"
#include "store/encoding.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"
#include "store/writer.hpp"
#include "support/scratch.hpp"

#include <catch2/catch.hpp>

#include <cmath>
#include <random>

namespace cleave::testing {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

// Three folds in two batches, and four permutations.
Plan small_plan() {
  Plan plan;
  plan.experiment = "it's";
  plan.seed = ~std::uint64_t{0};
  plan.permutations = 4;
  plan.metrics = {{"gain", {}, {}}, {"loss", {.higher_is_better = false}, {}}};
  plan.methods = {
      {"m", "m", {"fisher"}, {{1, "fisher", "shrinkage", 0.25}, {1, "fisher", "priors", "equal"}}}};
  PlannedDataset& data = plan.datasets.emplace_back();
  data.name = "d";
  data.classes = {"1", "\"b\""};
  data.class_rows = {2, 1};
  data.folds = 3;
  data.batches = {
      {Batch::Kind::folds, 1, 1, 2}, {Batch::Kind::folds, 1, 3, 1}, {Batch::Kind::permutations, 1, 1, 4}};
  data.series = {{Hash{~std::uint64_t{0}, 7}, ""}};
  return plan;
}

Result small_result(std::size_t batch) {
  Result result;
  result.fit_seconds = 3;
  if (batch == 0) {
    result.values = {0.25, 1, 0.5, no_value};
    result.predictions = {{1, 1}, {0, 0}, {3, 1}, {}, {}, {0, 1}, {0, no_class}, {}};
    result.diagnostics = {{1, {"rank", 2.0}}, {2, {"rank", 4.0}}, {2, {"attention", "look"}}};
  } else if (batch == 1) {
    result.values = {0.75, infinite};
    result.predictions = {{1}, {0}, {2}, {}, {}, {0}, {1}, {}};
  } else {
    result.values = {0.5 - 1e-13, 9, 0.4, 8, 0.9, 1, 0.1, infinite};
  }
  return result;
}

std::vector<double> count_rows(const Plan& /*plan*/, const PlannedDataset& /*data*/,
                               const Predictions& predictions) {
  return {static_cast<double>(predictions.rows.size()), 7};
}

void store_results(const std::filesystem::path& file,
                   const std::vector<std::pair<std::size_t, Result>>& results,
                   const Plan& plan = small_plan()) {
  static int runs = 0;
  RunRecord run;
  run.uid = std::to_string(++runs);
  Writer writer(file);
  for (const auto& [batch, result] : results) writer.add(0, 0, batch, result);
  writer.commit(plan, run, count_rows);
}

Result crash() {
  Result result;
  result.status = Result::Status::crashed;
  result.message = "why";
  return result;
}

}  // namespace

TEST_CASE("the views and the reader give the numbers worked out by hand") {
  const Scratch folder;
  const auto file = folder / "a.db";
  store_results(file, {{2, small_result(2)}, {1, small_result(1)}});
  CHECK(sql(file, "SELECT count(mean), count(pooled), max(folds) FROM summary") == "0|0|1");
  CHECK(sql(file, "SELECT count(*), count(p) FROM permutation_tests") == "2|0");
  store_results(file, {{0, small_result(0)}});

  CHECK(sql(file, "SELECT fold, value FROM fold_metrics WHERE metric = 'loss' ORDER BY 1") ==
        "1|1.0\n2|NULL\n3|Inf");
  CHECK(sql(file, "SELECT value FROM fold_metrics WHERE metric = 'fit_seconds' ORDER BY fold") ==
        "1.5\n1.5\n3.0");
  CHECK(sql(file, "SELECT * FROM summary WHERE metric IN ('gain', 'loss') ORDER BY metric") ==
        "it's|d|m|gain|0.5|0.25|3.0|3|0\nit's|d|m|loss|NULL|NULL|7.0|3|0");
  CHECK(sql(file, "SELECT metric, permutations, observed, p FROM permutation_tests") ==
        "gain|4|0.5|0.6\nloss|4|7.0|0.4");
  CHECK(sql(file, "SELECT truth, predicted, count FROM confusion") == "1|1|1\n1|\"b\"|1\n\"b\"|NULL|1");
  CHECK(sql(file, "SELECT fold, key, value FROM diagnostics") == "1|rank|2\n2|rank|4\n2|attention|look");
  CHECK(sql(file, "SELECT stage, parameter, value FROM parameters") ==
        "fisher|shrinkage|0.25\nfisher|priors|equal");
  CHECK(sql(file, "PRAGMA foreign_key_check").empty());

  const Reader reader(file);
  const Plan plan = reader.plan("it's");
  CHECK(plan.seed == small_plan().seed);
  CHECK(plan.datasets[0].batches == small_plan().datasets[0].batches);
  CHECK(reader.summary({plan}).complete());
  CHECK(reader.summary({plan}).metrics[0].sd == 0.25);
  CHECK(reader.fold_values({plan})[1][2] == infinite);
  CHECK(reader.diagnostics({plan}).ranges.at(0).mean == 3);
  CHECK(reader.permutation_tests({plan}).at(1).p == 0.4);
  CHECK(reader.confusion({plan}).at(2).predicted == no_class);
  CHECK(reader.predictions({plan}, 1).value().rows == std::vector<std::uint32_t>{3, 1, 2});
  CHECK_THROWS_WITH(reader.plan("its"), Catch::Contains("did you mean"));
}

TEST_CASE("weights, paths and what the plan says of a dataset are stored, merged and read back") {
  Plan given = small_plan();
  given.keeps_weights = true;
  given.metrics[1].traits.needs_probabilities = true;
  PlannedDataset& data = given.datasets[0];
  for (int feature = 0; feature < 12; ++feature) data.feature_names.push_back("x" + std::to_string(feature));
  data.origin = {4, 5};
  data.evidence = Evidence::rows;
  data.ordered = data.weighted = true;
  data.costs = {0, 1, 2.5, 0};
  data.cautions = {"beware"};
  data.no_permutations = "no label can move";
  data.series[0].tuned_for = "loss";
  data.series[0].fit_key = {6, 7};
  given.metrics[0].traits.form = MetricTraits::Form::area_under_roc;
  Result first = small_result(0);
  first.predictions.weights = {2.5, 0};
  first.weights = {{1, 1, {11}, {-0.1}}, {2, 0, {}, {}}, {2, 1, {0, 1, 2, 4}, {1, 2, 3, 1e-300}}};
  first.path = {{1, 1, 0.5, 0.75, no_value}, {2, 2, 8, -infinite, 3}};
  Result second = small_result(1);
  second.predictions.weights = {4};
  const Scratch folder;
  store_results(folder / "a.db", {{0, first}, {1, second}, {2, small_result(2)}}, given);
  merge_databases({folder / "a.db"}, folder / "b.db", count_rows);

  const auto file = folder / GENERATE("a.db", "b.db");
  CHECK(sql(file, "SELECT weights FROM fold_weights LIMIT 2") == "{\"11\":-0.1}\n{}");
  CHECK(sql(file, "SELECT fold, class, feature, weight FROM weights WHERE abs(weight) < 2") ==
        "1|\"b\"|x11|-0.1\n2|\"b\"|x0|1.0\n2|\"b\"|x4|1.0e-300");
  CHECK(sql(file, "SELECT fold, position, value, score, features FROM tuning_paths") ==
        "1|1|0.5|0.75|NULL\n2|2|8.0|-Inf|3.0");
  CHECK(sql(file, "SELECT count FROM confusion") == "2.5\n4");
  CHECK(sql(file, "SELECT DISTINCT p, reason FROM permutation_tests") == "NULL|no label can move");
  CHECK(sql(file, "SELECT note FROM notes") == "beware");

  const Reader reader(file);
  const Plan plan = reader.plan("it's");
  const auto fields = [](const Plan& p) {
    const PlannedDataset& d = p.datasets[0];
    return std::tie(p.keeps_weights, p.metrics[1].traits.needs_probabilities, p.metrics[1].traits.one_sided,
                    d.feature_names, d.origin, d.evidence, d.ordered, d.weighted, d.costs, d.cautions,
                    d.no_permutations, d.series[0].tuned_for, d.series[0].fit_key, p.metrics[0].traits.form);
  };
  CHECK((fields(plan) == fields(given)));
  CHECK(reader.confusion({plan}).at(0).weight == 2.5);
  CHECK(reader.predictions({plan}, 1).value().weights == std::vector<double>{2.5, 0, 4});
  std::vector<Result> found;
  for (const Reader::With with : {Reader::With::weights, Reader::With::path})
    reader.for_each_result({plan}, with,
                           [&](const Batch&, const Result& result) { found.push_back(result); });
  REQUIRE(found.at(0).weights.size() == 3);
  for (std::size_t i = 0; i < 3; ++i) {
    CHECK(found[0].weights[i].features == first.weights[i].features);
    CHECK(found[0].weights[i].weights == first.weights[i].weights);
  }
  CHECK(found.at(1).weights.empty());
  CHECK(found.at(2).path.at(1).features == 3);
}

TEST_CASE("a plan whose parts disagree is reported as damage") {
  const Scratch folder;
  store_results(folder / "a.db", {{0, small_result(0)}});
  const std::string damage =
      GENERATE("DELETE FROM datasets", "DELETE FROM methods", "DELETE FROM plans", "DELETE FROM batches",
               "DELETE FROM metrics WHERE number = 1", "UPDATE datasets SET class_rows = '[]'",
               "UPDATE datasets SET classes = '[]', class_rows = '[]'", "UPDATE datasets SET costs = '[1]'",
               "UPDATE datasets SET folds = 4000000000", "UPDATE datasets SET repeats = 0",
               "UPDATE methods SET stages = '[]'");
  CAPTURE(damage);
  sql(folder / "a.db", damage);
  CHECK_THROWS_WITH(Reader(folder / "a.db").plan("it's"), Catch::Contains("is damaged"));
}

TEST_CASE("lost results take their summary with them, and predictions of other folds are damage") {
  const Scratch folder;
  const auto file = folder / "a.db";
  store_results(file, {{0, small_result(0)}, {1, small_result(1)}});
  const Reader reader(file);
  const Plan plan = reader.plan("it's");
  sql(file, "UPDATE predictions SET packed = x'0000'");
  CHECK_THROWS_WITH(reader.predictions({plan}, 1), Catch::Contains("is damaged"));
  sql(file, "DELETE FROM results WHERE start = 1");
  CHECK(std::isnan(reader.summary({plan}).metrics.at(0).mean));
}

TEST_CASE("success replaces failure, and never the reverse") {
  const Scratch folder;
  store_results(folder / "bad.db", {{0, crash()}, {1, small_result(1)}});
  store_results(folder / "good.db", {{0, small_result(0)}, {1, crash()}});
  CHECK(sql(folder / "bad.db", "SELECT repeat, fold, status, message FROM failures") ==
        "1|1|crashed|folds 1 to 2: why");
  CHECK(merge_databases({folder / "bad.db", folder / "good.db"}, folder / "all.db", count_rows) == 2);
  store_results(folder / "all.db", {{0, crash()}});
  CHECK(sql(folder / "all.db", "SELECT mean, pooled, failed FROM summary WHERE metric = 'gain'") ==
        "0.5|3.0|0");
}

TEST_CASE("random predictions survive packing, and a blob cut short is noticed") {
  std::mt19937 random(3);
  const auto below = [&random](std::uint32_t bound) { return static_cast<std::uint32_t>(random() % bound); };
  for (int trial = 0; trial < 50; ++trial) {
    const std::uint32_t classes = 2 + below(200);
    Predictions given;
    given.fold_sizes = {1 + below(5), 1 + below(5)};
    given.majorities = {static_cast<ClassId>(below(classes)), 1};
    for (std::uint32_t i = 0; i < given.fold_sizes[0] + given.fold_sizes[1]; ++i) {
      given.rows.push_back(below(~0U) >> below(32));
      given.truth.push_back(static_cast<ClassId>(below(classes)));
      given.predicted.push_back(static_cast<ClassId>(below(classes + 1)) - 1);
      if (trial % 2 == 0) given.groups.push_back(below(500));
      if (trial % 5 == 0) given.weights.push_back(below(9) / 4.0);
      if (trial % 3 == 0) given.scores.insert(given.scores.end(), classes, std::log(i));
    }
    const std::vector<std::uint8_t> packed = store::pack(given);
    const std::string blob(packed.begin(), packed.end());
    const Predictions found = store::unpack(blob, classes, 500);
    const auto fields = [](const Predictions& p) {
      return std::tie(p.fold_sizes, p.majorities, p.weights, p.rows, p.groups, p.truth, p.predicted,
                      p.scores);
    };
    REQUIRE((fields(found) == fields(given)));
    REQUIRE_THROWS(store::unpack(blob.substr(0, random() % blob.size()), classes, 500));
  }
}

}  // namespace cleave::testing
