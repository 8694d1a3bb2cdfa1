#include "fitted.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

namespace cleave::testing {
namespace {

TEST_CASE("explain multiplies a standardised polynomial out into the user's units") {
  const Scratch folder;
  // Three points and three coefficients: g passes through -1, 1 and -1.
  fit_on(folder, "x,class\n10,a\n20,b\n30,a\n", "[standardize, polynomial, mse]");
  CHECK_THAT(succeeded(folder, {"explain", "m.json"}).out, Contains("g = 0.8 x - 0.02 x^2 - 7"));
}

TEST_CASE("shown weights give the model's own scores behind a cut and a calibration") {
  const Scratch folder;
  fit_on(folder, read_file(source_path("configs/data/sonar.csv")),
         "[threshold, standardize, calibrate, {select: {count: 4}}, linear_svm]");
  const Cells table = csv_cells(folder.read("d.csv"));
  double score = 0;
  for (const Words& row : csv_cells(succeeded(folder, {"explain", "m.json", "--format", "csv"}).out)) {
    if (row[0] != "g") continue;
    const auto column =
        static_cast<std::size_t>(std::find(table[0].begin(), table[0].end(), row[1]) - table[0].begin());
    score += std::stod(row[2]) * (row[1] == "(constant)" ? 1 : std::stod(table[1].at(column)));
    CHECK(row[4].empty() == (row[1] == "(constant)"));
  }
  const Cells scores = csv_cells(succeeded(folder, {"predict", "m.json", "d.csv", "--show", "scores"}).out);
  CHECK(std::stod(scores.at(1).at(2)) == Approx(score));
}

TEST_CASE("explain names the features that were kept for a method without weights") {
  const Scratch folder;
  fit_on(folder, read_file(source_path("configs/data/iris.csv")), "[{select: {count: 2}}, nearest_neighbor]");
  CHECK_THAT(succeeded(folder, {"explain", "m.json"}).out, Contains("kept are petal_length, petal_width."));
}

TEST_CASE("explain sorts by standardised weight, with odds ratios and the means that fill gaps") {
  const Scratch folder;
  fit_on(
      folder,
      "weak,strong,class\n0,0,a\n0.2,200,a\n0,200,a\n0.2,0,a\n0.1,900,b\n0.3,1100,b\n0.1,1100,b\n0.3,900,b\n",
      "[standardize, fisher]");
  const Cells rows = csv_cells(succeeded(folder, {"explain", "m.json", "--format", "csv"}).out);
  REQUIRE(rows.size() == 4);
  CHECK(rows[0] ==
        Words{"function", "term", "weight", "standardised", "odds_ratio", "fills_gaps", "against"});
  CHECK(rows[1].at(1) == "strong");
  CHECK(std::stod(rows[1].at(2)) == Approx(900.0 / 10000));
  CHECK(std::stod(rows[1].at(3)) == Approx(0.09 * std::hypot(450, 100)));
  CHECK(std::stod(rows[1].at(4)) == Approx(std::exp(0.09)));
  CHECK(std::stod(rows[1].at(5)) == Approx(550));
  CHECK(std::stod(rows[2].at(2)) == Approx(10));
  CHECK(rows[3].size() == rows[0].size());
  succeeded(folder, {"explain", "m.json", "--format", "json"});
  fit_on(folder, folder.read("d.csv"), "mse");
  CHECK_THAT(succeeded(folder, {"explain", "m.json"}).out, !Contains("odds"));
}

TEST_CASE("a text value's odds ratio is against another value of its column") {
  const Scratch folder;
  // The odds of b are 1/2 in Bern, 1 in Oslo and 3 in Rome.
  const std::string chain = GENERATE("{logistic: {c: 1e8}}", "[standardize, {logistic: {c: 1e8}}]");
  fit_on(folder, "town,class\nBern,a\nBern,a\nBern,b\nOslo,a\nOslo,b\nRome,a\nRome,b\nRome,b\nRome,b\n",
         chain);
  const std::map<std::string, double> odds{{"town=Bern", 0.5}, {"town=Oslo", 1}, {"town=Rome", 3}};
  const Cells rows = csv_cells(succeeded(folder, {"explain", "m.json", "--format", "csv"}).out);
  REQUIRE(rows.size() == 5);
  for (std::size_t i = 1; i <= odds.size(); ++i) {
    CHECK(rows[i].at(6) == "town=Bern");
    CHECK(std::stod(rows[i].at(4)) == Approx(odds.at(rows[i].at(1)) / 0.5).epsilon(1e-4));
  }
  CHECK_THAT(succeeded(folder, {"explain", "m.json"}).out, Contains("against"));

  fit_on(folder, folder.read("d.csv"), "[{select: {count: 1}}, {logistic: {c: 1e8}}]");
  const Words kept = csv_cells(succeeded(folder, {"explain", "m.json", "--format", "csv"}).out).at(1);
  CHECK(kept.at(6) != kept.at(1));
  CHECK(std::stod(kept.at(4)) == Approx(std::exp(std::stod(kept.at(2)))));
}

TEST_CASE("a figure places a row by the model alone, whatever labels are drawn") {
  const Scratch folder;
  const std::string table = read_file(
      source_path(GENERATE("configs/data/sonar.csv", "configs/data/wine.csv", "configs/data/vehicle.csv")));
  fit_on(folder, table, "fisher");
  // The ticks of the first axis follow the range of the rows' places.
  const auto numbers_in_figure = [&](const std::string& rows) {
    folder.write("rows.csv", rows);
    succeeded(folder, {"plot", "m.json", "rows.csv", "-o", "m.svg"});
    const std::string figure = folder.read("m.svg");
    const std::regex tick(R"(>\s*(-?[0-9.]+)<)");
    Words ticks;
    for (auto at = std::sregex_iterator(figure.begin(), figure.end(), tick); at != std::sregex_iterator();
         ++at)
      ticks.push_back((*at)[1]);
    return ticks;
  };
  const Cells cells = csv_cells(table);
  std::string mislabelled;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (std::size_t j = 0; j + 1 < cells[i].size(); ++j) mislabelled += cells[i][j] + ",";
    mislabelled += cells[i == 0 ? 0 : 1 + i * 101 % (cells.size() - 1)].back() + "\n";
  }
  const Words ticks = numbers_in_figure(table);
  CHECK(ticks.size() > 2);
  CHECK(numbers_in_figure(mislabelled) == ticks);
}

}  // namespace
}  // namespace cleave::testing
