#include "analysis/curves.hpp"
#include "engine/result.hpp"
#include "support/scratch.hpp"

#include <unistd.h>
#include <catch2/catch.hpp>

#include <cmath>
#include <set>

namespace cleave::testing {
namespace {

using Catch::Contains;

constexpr const char* awkward_config = R"(
name: </script>
datasets:
  50% & up: {csv: {path: rows.csv, label: class}}
  第一类: {csv: {path: fewer.csv, label: class, drop: [y]}, validation: {holdout: {train_per_class: {grid: [4, 8]}, repeats: 3}}}
methods:
  "`date`": fisher
  =1+1: {mse: {ridge: {grid: [0.1, 1000]}}}
  <img src=x>: majority
validation: {kfold: {folds: 3}}
keep_scores: true
)";

void run_awkward_study(const Scratch& scratch) {
  std::string rows = "x,y,class\n";
  for (int row = 0; row < 30; ++row) {
    rows += std::to_string(row * 7 % 11 + row % 2 * 6) + ',' + std::to_string(row * 5 % 13) +
            (row % 2 == 0 ? ",-1\n" : ",<b>]]>&#x\n");
  }
  scratch.write("rows.csv", rows);
  scratch.write("fewer.csv", rows.substr(0, rows.rfind('\n', rows.size() - 2) + 1));
  scratch.write("study.yaml", awkward_config);
  const Finished run = scratch.cleave({"run", "study.yaml"});
  INFO(run);
  REQUIRE(run.status == 0);
}

// The page as Chromium holds it once loaded. The page allows no script, so a copy that does reports how many
// of its images the browser could decode.
std::string loaded_in_chromium(const Scratch& scratch, std::string page) {
  page.replace(page.find("default-src 'none'"), 0, "script-src 'unsafe-inline'; ");
  page += R"(<script>onload = () => { document.body.append("decoded " +
      [...document.images].filter(image => image.naturalWidth > 0).length + " of " + document.images.length) }</script>)";
  Words command = {"chromium",
                   "--headless",
                   "--disable-gpu",
                   "--disable-quic",
                   "--no-first-run",
                   "--disable-background-networking",
                   "--disable-component-update",
                   "--disable-sync",
                   "--user-data-dir=" + (scratch / "profile").string(),
                   "--dump-dom",
                   "file://" + scratch.write("probe.html", page).string()};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const Finished browser = scratch.run(command);
  INFO(browser.err);
  REQUIRE(browser.status == 0);
  return browser.out;
}

TEST_CASE("the report loads in a browser with every figure, and names stay text") {
  const Scratch scratch;
  run_awkward_study(scratch);
  const Finished report =
      scratch.cleave({"report", "-o", "page.html", "--figures", "figures", "--figure-format", "pdf"});
  INFO(report);
  REQUIRE(report.status == 0);
  std::set<std::string> figures;
  for (const auto& file : std::filesystem::directory_iterator(scratch / "figures"))
    figures.insert(file.path().filename());
  for (const char* name :
       {"critical-difference.pdf", "50-up-scores.pdf", "50-up-fit-time.pdf", "50-up-roc.pdf",
        "50-up-confusion-date.pdf", "50-up-1-1-by-ridge.pdf", "第一类-by-train_per_class.pdf"}) {
    CHECK_THAT(scratch.read(std::filesystem::path("figures") / name), Catch::StartsWith("%PDF"));
  }
  const std::string page = scratch.read("page.html");
  CHECK(page.find("<script") == std::string::npos);
  const std::string loaded = loaded_in_chromium(scratch, page);
  const std::string count = std::to_string(figures.size());
  const std::string all_decoded = "decoded " + count + " of " + count;
  for (const std::string& part : Words{all_decoded, "<h1>&lt;/script&gt;</h1>", "<td>&lt;img src=x&gt;</td>",
                                       "<td>50% &amp; up</td>", "<td>`date`</td>", "<h2>Conclusion</h2>"}) {
    INFO(part);
    CHECK(loaded.find(part) != std::string::npos);
  }
}

TEST_CASE("without gnuplot the report has its tables and says what to install") {
  const Scratch scratch;
  run_awkward_study(scratch);
  const Finished report = scratch.run({"env", "PATH=" + scratch.path().string(), cleave_program(), "report"});
  CHECK(report.status == 0);
  CHECK_THAT(report.err, Contains("gnuplot-nox"));
  CHECK_THAT(scratch.read("report.html"),
             Contains("gnuplot-nox") && Contains("<table>") && !Contains("<figure"));
}

TEST_CASE("a report never replaces a file of another kind") {
  const Scratch scratch;
  scratch.write("data.csv", "kept");
  const Finished report = scratch.cleave({"report", "-o", "data.csv"});
  CHECK(report.status == 2);
  CHECK_THAT(report.err, Contains(".html"));
  CHECK(scratch.read("data.csv") == "kept");
}

TEST_CASE("a curve averages the folds that have both classes, and slants through ties") {
  Predictions predictions;
  predictions.fold_sizes = {4, 2, 1};
  predictions.truth = predictions.predicted = {1, 0, 1, 0, 1, 0, 1};
  for (const double score : {4, 3, 2, 1, 50, 50, 9})
    predictions.scores.insert(predictions.scores.end(), {-score, score});
  // The first fold's rates are 0.5, 0.5, 1, 1, 1, and the second's lie on the diagonal.
  const std::vector<Outcomes> folds = outcomes_by_fold(predictions, 2, {});
  CHECK_THAT(mean_roc(folds, 1, 4), Catch::Matchers::Approx(std::vector{0.25, 0.375, 0.75, 0.875, 1.0}));
  // Its precisions are 1, 1, 2/3, for two positive rows, and the second's are 1/2, for one.
  CHECK_THAT(mean_precision(folds, 1, 2), Catch::Matchers::Approx(std::vector{2.5 / 3, 2.5 / 3, 11.0 / 18}));
}

TEST_CASE("calibration bins keep equal probabilities together, and count rows by their weights") {
  Predictions predictions;
  for (int row = 0; row < 100; ++row) {
    const double probability = row < 70 ? 0.1 : 0.8;
    predictions.truth.push_back(row % 10 == 0 ? 1 : 0);
    predictions.weights.push_back(row >= 70 && row % 10 == 0 ? 9 : 1);
    predictions.scores.insert(predictions.scores.end(), {std::log(1 - probability), std::log(probability)});
  }
  predictions.predicted = predictions.truth;
  const std::vector<CalibrationBin> bins = calibration_bins(outcomes_of(predictions, 2, {}, 0, 100), 1);
  REQUIRE(bins.size() == 2);
  CHECK(bins[0].observed == Approx(0.1));
  CHECK(bins[1].predicted == Approx(0.8));
  CHECK(bins[1].observed == Approx(0.5));
}

TEST_CASE("only the chosen kinds of figure are saved") {
  const Scratch scratch;
  run_awkward_study(scratch);
  REQUIRE(scratch
              .cleave({"report", "--figures", "f", "--datasets", "50% & up", "--figure-kinds",
                       "precision-recall,calibration"})
              .status == 0);
  std::set<std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(scratch / "f"))
    files.insert(file.path().filename());
  CHECK(files == std::set<std::string>{"50-up-calibration.svg", "50-up-precision-recall.svg"});
  CHECK_THAT(scratch.cleave({"report", "--figures", "f", "--figure-kinds", "rok"}).err,
             Contains("'rok'") && Contains("roc"));
}

}  // namespace
}  // namespace cleave::testing
