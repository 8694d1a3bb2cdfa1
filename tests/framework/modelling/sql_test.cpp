#include "fitted.hpp"

#include <array>
#include <random>

namespace cleave::testing {
namespace {

// Numbers with gaps, awkward text, dates and a reference with leading zeros.
std::string awkward_table(std::size_t classes) {
  const std::array towns{"O'Neil", "Bern", "", "x'); DROP TABLE data; --", "NA"};
  const std::array labels{"a", "b's", "c", "d"};
  std::mt19937 random(1);
  const auto draw = [&random](std::size_t count) { return random() % count; };
  std::string table = "ref,size,\"home \"\"town\"\"\",select,seen,class\n";
  for (std::size_t i = 0; i < 160; ++i) {
    const std::size_t k = i % classes;
    table += "00" + std::to_string(i + 1) + ",";
    table += i % 7 == 0 ? "" : std::to_string(0.01 * static_cast<double>(1 + draw(300) + 90 * k));
    table += std::string(",") + towns.at((draw(3) + k) % towns.size()) + ",";
    table += i % 11 == 0 ? "NA" : std::to_string(1 + draw(20) + 6 * (k % 2));
    table += "," + std::to_string(2019 + draw(3) + k / 2) + "-0" + std::to_string(1 + draw(9)) + "-" +
             std::to_string(10 + draw(19));
    table += std::string(",") + labels.at(k) + "\n";
  }
  return table;
}

// The query's rows, on the file as SQLite imports it.
Cells queried(const Scratch& folder, const std::string& file) {
  folder.write("q.sql", succeeded(folder, {"explain", "m.json", "--format", "sql", "--id", "ref"}).out);
  const Finished finished = folder.run({"sqlite3", "-bail", ":memory:", ".import --csv " + file + " data",
                                        ".mode list", ".separator ,", ".headers on", ".read q.sql"});
  INFO(finished);
  REQUIRE(finished.status == 0);
  return csv_cells(finished.out);
}

void check_agreement(const Scratch& folder, const std::string& file) {
  const Cells expected = csv_cells(succeeded(folder, {"predict", "m.json", file}).out);
  const Cells found = queried(folder, file);
  REQUIRE(found.size() == expected.size());
  CHECK(Words(found[0].begin() + 1, found[0].end()) == Words(expected[0].begin() + 1, expected[0].end()));
  CHECK(found[1].at(0) == "001");
  for (std::size_t row = 1; row < found.size(); ++row) {
    REQUIRE(found[row].at(1) == expected[row].at(1));
    for (std::size_t column = 2; column < expected[row].size(); ++column)
      REQUIRE(std::stod(found[row].at(column)) == Approx(std::stod(expected[row][column])).margin(1e-8));
  }
}

TEST_CASE("the query predicts and scores every row as predict does") {
  const std::string chain =
      GENERATE("majority", "[standardize, {polynomial: {degree: 2}}, logistic]", "[standardize, pls, fisher]",
               "[standardize, {one_vs_rest: {undecided: reject}}, mse]",
               "[standardize, {one_vs_one: {undecided: reject}}, mse]",
               "[one_vs_one, {select: {count: 3}}, {log: {offset: 1}}, shrunken_centroids]",
               "[standardize, {pca: {components: 3}}, polynomial, linear_svm]",
               "[standardize, one_vs_one, threshold, fisher]", "[standardize, calibrate, mse]",
               "[least_cost, standardize, {calibrate: {method: isotonic}}, mse]");
  const std::size_t classes = GENERATE(2, 4);
  CAPTURE(chain, classes);
  const Scratch folder;
  folder.write("d.csv", awkward_table(classes));
  folder.write("e.yaml", "datasets: {d: {path: d.csv, costs: {a: 4.3}}}\nmethods: {m: " + chain + "}");
  succeeded(folder, {"fit", "e.yaml", "-o", "m.json"});
  check_agreement(folder, "d.csv");
}

TEST_CASE("the query reads new values, letter case and the training file's own marks as predict does") {
  const Scratch folder;
  folder.write(
      "d.csv",
      "ref,x,town,class\n1,1,Bern,a\n2,-999,Bern,a\n3,2,Oslo,a\n4,5,Oslo,b\n5,7,Rome,b\n6,4,Rome,b\n");
  folder.write("e.yaml",
               "datasets: {d: {csv: {path: d.csv, missing: [-999], drop: [ref]}}}\nmethods: {m: logistic}");
  succeeded(folder, {"fit", "e.yaml", "-o", "m.json"});
  folder.write("new.csv", "ref,x,town\n001,-999,ROME\n002,-999.0, Bern \n003,3,Lima\n004,,rome.\n");
  check_agreement(folder, "new.csv");
}

TEST_CASE("the query reads a flag that the database keeps as 1 or 0") {
  const Scratch folder;
  fit_on(folder, "flag,class\nTrue,a\nTrue,a\nFalse,b\nFalse,b\n", "nearest_mean");
  folder.write("new.csv", "ref,flag\n001,0\n002,1\n");
  const Cells found = queried(folder, "new.csv");
  CHECK(found.at(1).at(1) == "b");
  CHECK(found.at(2).at(1) == "a");
  CHECK(std::stod(found[2].at(2)) == Approx(-1));
}

TEST_CASE("the query gives NULL for a row that predict refuses") {
  const Scratch folder;
  fit_on(folder, "dose,class\n1,a\n2,a\n5,b\n9,b\n", "[log, fisher]");
  folder.write("new.csv", "ref,dose\n001,8\n002,0\n");
  CHECK_THAT(folder.cleave({"predict", "m.json", "new.csv"}).err, Contains("column 'dose'"));
  const Cells found = queried(folder, "new.csv");
  CHECK(found.at(1).at(1) == "b");
  CHECK(found.at(2) == Words{"002", "", "", ""});
}

TEST_CASE("the query takes a mark for thousands only where it parts thousands") {
  const auto [training, readable, foreign] =
      GENERATE(table<std::string, Words, Words>({{"x,class\n1.5,a\n2.5,a\n-1.5,b\n-2.5,b\n",
                                                  {"1234.5", "1,234.5", "1,234.50"},
                                                  {"30,2", "0,123", "1234,567", "1.234,5", "1,2345"}},
                                                 {"x;class\n1,5;a\n2,5;a\n-1,5;b\n-2,5;b\n",
                                                  {"1234.5", "1234,5", "1.234,5"},
                                                  {"1,234.5", "1,234,567", "1.2.3"}}}));
  const Scratch folder;
  fit_on(folder, training, "nearest_mean");
  std::string rows = "ref,x\n";
  for (const Words& cells : {readable, foreign}) {
    for (const std::string& cell : cells) rows += "1,\"" + cell + "\"\n";
  }
  folder.write("new.csv", rows);
  const Cells found = queried(folder, "new.csv");
  REQUIRE(found.size() == 1 + readable.size() + foreign.size());
  for (std::size_t i = 1; i <= readable.size(); ++i) CHECK(std::stod(found[i].at(2)) == Approx(-4 * 1234.5));
  for (std::size_t i = 1 + readable.size(); i < found.size(); ++i) CHECK(found[i] == Words{"1", "", ""});
}

TEST_CASE("a model that SQL cannot hold is refused with the reason") {
  const auto [chain, reason] = GENERATE(table<std::string, std::string>(
      {{"nearest_neighbor", "not a linear function"}, {"[rbf, fisher]", "'rbf'"}}));
  const Scratch folder;
  fit_on(folder, awkward_table(2), chain);
  const Finished finished = folder.cleave({"explain", "m.json", "--format", "sql"});
  CHECK(finished.status == 2);
  CHECK(finished.out.empty());
  CHECK_THAT(finished.err, Contains(reason));
}

}  // namespace
}  // namespace cleave::testing
