#include "support/scratch.hpp"

#include <catch2/catch.hpp>

#include <sstream>

namespace cleave::testing {
namespace {

using Catch::Contains;
using Cells = std::vector<std::vector<std::string>>;

Cells csv_cells(const std::string& text) {
  Cells rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line + ",");
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

Finished succeeded(const Scratch& folder, Words arguments) {
  Finished finished = folder.cleave(std::move(arguments));
  INFO(finished);
  REQUIRE(finished.status == 0);
  return finished;
}

void fit_on(const Scratch& folder, const std::string& table, const std::string& chain,
            const Words& more = {}) {
  folder.write("d.csv", table);
  folder.write("e.yaml", "datasets: {d: d.csv}\nvalidation: resubstitution\nmethods: {m: " + chain + "}");
  Words arguments{"fit", "e.yaml", "-o", "m.json"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  succeeded(folder, arguments);
}

const char* const unit_square = "x1,x2,class\n0,0,a\n0,1,a\n1,0,b\n1,1,b\n";

TEST_CASE("every kind of chain is saved, and predicts, explains and plots from its file") {
  const std::string chain = GENERATE(
      "fisher", "[standardize, {polynomial: {degree: 3}}, one_vs_one, {mse: {ridge: 1}}]",
      "[{one_vs_rest: {undecided: reject}}, standardize, perceptron]", "[one_vs_one, pca, nearest_neighbor]",
      "[standardize, lda_projection, gaussian_bayes]", "[rbf, {logistic: {c: {tune: [0.1, 10]}}}]",
      "[standardize, {polynomial: {degree: 6}}, {fisher: {shrinkage: 0.5}}]");
  CAPTURE(chain);
  const Scratch folder;
  fit_on(folder, read_file(source_path("configs/data/iris.csv")), chain);
  succeeded(folder, {"run", "e.yaml"});
  const Cells scored = csv_cells(succeeded(folder, {"export", "predictions"}).out);
  const Cells predicted = csv_cells(succeeded(folder, {"predict", "m.json", "d.csv"}).out);
  REQUIRE(predicted.size() == 151);
  for (std::size_t row = 0; row < predicted.size(); ++row)
    REQUIRE(predicted[row].at(1) == scored.at(row).at(7));
  CHECK_THAT(succeeded(folder, {"explain", "m.json"}).out, Contains("petal_width"));
  succeeded(folder, {"plot", "m.json", "d.csv", "-o", "m.svg"});
  CHECK_THAT(folder.read("m.svg"), Contains("virginica"));
}

TEST_CASE("a student can follow the perceptron to the textbook's answer") {
  const Scratch folder;
  fit_on(folder, unit_square, "{perceptron: {shuffle: false}}", {"--trace", "steps.csv"});
  const Cells steps = csv_cells(folder.read("steps.csv"));
  CHECK(steps.at(0) == Words{"step", "function", "iteration", "row", "criterion", "w0", "w1", "w2"});
  CHECK(steps.at(1).at(3) == "1");
  CHECK(Words(steps.back().begin() + 5, steps.back().end()) == Words{"-1", "2", "0"});
  CHECK_THAT(succeeded(folder, {"explain", "m.json"}).out, Contains("g = 2 x1 - 1"));
  folder.write("new.csv", "x2,note,x1\n7,far,3\n0,gap,NA\n");
  CHECK(succeeded(folder, {"predict", "m.json", "new.csv", "--show", "distances"}).out ==
        "row,predicted,distance\n1,b,2.5\n2,a,0\n");
}

TEST_CASE("explain multiplies a standardised polynomial out into the user's units") {
  const Scratch folder;
  // Three points and three coefficients: g passes through -1, 1 and -1.
  fit_on(folder, "x,class\n10,a\n20,b\n30,a\n", "[standardize, polynomial, mse]");
  CHECK_THAT(succeeded(folder, {"explain", "m.json"}).out, Contains("g = 0.8 x - 0.02 x^2 - 7"));
}

TEST_CASE("predict gives probabilities and projections, and keeps a label from becoming a formula") {
  const Scratch folder;
  fit_on(folder, "x,y,z,class\n0,0,1,=1+1\n1,2,0,=1+1\n2,1,1,=1+1\n5,5,0,-1\n6,7,2,-1\n8,5,1,-1\n",
         "[lda_projection, fisher]");
  const Cells rows = csv_cells(succeeded(folder, {"predict", "m.json", "d.csv"}).out);
  CHECK(rows.at(4).at(1) == "-1");
  CHECK_THAT(rows.at(1).at(1), Contains("=1+1") && !Catch::StartsWith("="));
  CHECK(std::stod(rows.at(1).at(2)) + std::stod(rows.at(1).at(3)) == Approx(1));
  CHECK(csv_cells(succeeded(folder, {"predict", "m.json", "d.csv", "--project"}).out).at(0) ==
        Words{"row", "predicted", "component_1"});
}

TEST_CASE("a failed or misdirected fit harms no file") {
  const Scratch folder;
  fit_on(folder, unit_square, "mse");
  const std::string saved = folder.read("m.json");
  CHECK(folder.cleave({"fit", "e.yaml", "-o", "./d.csv"}).status == 2);
  CHECK(folder.cleave({"fit", "e.yaml", "-o", "new.json", "--trace", "d.csv"}).status == 2);
  CHECK(folder.read("d.csv") == unit_square);
  folder.write("small.yaml",
               "datasets: {d: {synthetic: {rows: 400, features: 300}}}\nmethods: {m: mse}\nmemory: 1M");
  CHECK_THAT(folder.cleave({"fit", "small.yaml", "-o", "m.json"}).err, Contains("may use 1 MiB"));
  CHECK_THAT(folder.cleave({"fit", "e.yaml", "--method", "n", "-o", "m.json"}).err,
             Contains("no method 'n'"));
  folder.write("d.csv", "x,class\n1e200,a\n-1e200,a\n1,b\n2,b\n");
  CHECK(folder.cleave({"fit", "e.yaml", "-o", "m.json"}).status == 1);
  CHECK(folder.read("m.json") == saved);
}

TEST_CASE("a file that is not a whole model of a known version is refused") {
  const Scratch folder;
  fit_on(folder, unit_square, "mse");
  const std::string saved = folder.read("m.json");
  const auto with = [&saved](const std::string& from, const std::string& to) {
    return std::string(saved).replace(saved.find(from), from.size(), to);
  };
  const auto refusal = [&folder](const std::string& content) {
    folder.write("bad.json", content);
    const Finished finished = folder.cleave({"predict", "bad.json", "d.csv"});
    CHECK(finished.status == 2);
    return finished.err;
  };
  CHECK_THAT(refusal(saved.substr(0, saved.size() / 2)), Contains("bad.json: is not JSON"));
  CHECK_THAT(refusal("[1]"), Contains("not a cleave model"));
  CHECK_THAT(refusal(std::string(100000, '[') + std::string(100000, ']')), Contains("levels deep"));
  CHECK_THAT(refusal(with("\"version\": 1", "\"version\": 2")), Contains("newer"));
  CHECK_THAT(refusal(with("\"largest\"", "\"mine\"")), Contains("--plugin-dir"));
  CHECK_THAT(refusal(with("\"fill\": [", "\"fill\": [1,")), Contains("cannot be loaded"));
}

TEST_CASE("models of the first format version predict as they did") {
  const Scratch folder;
  const std::filesystem::path fixtures = source_path("tests/framework/modelling/version1");
  std::size_t models = 0;
  for (std::filesystem::path model : std::filesystem::directory_iterator(fixtures)) {
    if (model.extension() != ".json") continue;
    CAPTURE(model);
    const Cells found = csv_cells(succeeded(folder, {"predict", model, fixtures / "rows.csv"}).out);
    const Cells expected = csv_cells(read_file(model.replace_extension(".csv")));
    REQUIRE(found.size() == expected.size());
    CHECK(found[0] == expected[0]);
    for (std::size_t row = 1; row < found.size(); ++row) {
      CHECK(found[row].at(1) == expected[row].at(1));
      CHECK(std::stod(found[row].at(2)) == Approx(std::stod(expected[row].at(2))).margin(1e-12));
    }
    ++models;
  }
  CHECK(models >= 4);
}

}  // namespace
}  // namespace cleave::testing
