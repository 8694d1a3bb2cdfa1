#include "fitted.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

namespace cleave::testing {
namespace {

using Catch::Contains;

const char* const unit_square = "x1,x2,class\n0,0,a\n0,1,a\n1,0,b\n1,1,b\n";

TEST_CASE("every kind of chain is saved, and predicts, explains and plots from its file") {
  const std::string chain = GENERATE(
      "fisher", "[standardize, {polynomial: {degree: 3}}, one_vs_one, {mse: {ridge: 1}}]",
      "[{one_vs_rest: {undecided: reject}}, standardize, perceptron]", "[one_vs_one, pca, nearest_neighbor]",
      "[standardize, lda_projection, gaussian_bayes]", "[rbf, {logistic: {c: {tune: [0.1, 10]}}}]",
      "[log, standardize, {select: {count: 3}}, pls, fisher]", "shrunken_centroids",
      "[{calibrate: {method: isotonic}}, pca, one_vs_one, mse]", "[one_vs_rest, threshold, fisher]",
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
  CHECK_THAT(folder.cleave({"fit", "small.yaml", "-o", "m.json"}).err, Contains("allows 1.0 MiB"));
  CHECK_THAT(folder.cleave({"fit", "e.yaml", "--method", "n", "-o", "m.json"}).err,
             Contains("no method 'n'"));
  folder.write("d.csv", "x,class\n1e200,a\n-1e200,a\n1,b\n2,b\n");
  CHECK(folder.cleave({"fit", "e.yaml", "-o", "m.json"}).status == 1);
  CHECK(folder.read("m.json") == saved);
}

TEST_CASE("fit replaces a model, and no other JSON file") {
  const Scratch folder;
  fit_on(folder, unit_square, "mse");
  fit_on(folder, unit_square, "nearest_mean");
  CHECK_THAT(folder.read("m.json"), Contains("nearest_mean"));
  const std::string config = R"({"datasets": {"d": "d.csv"}, "methods": {"m": "mse"}})";
  folder.write("other.json", config);
  CHECK_THAT(folder.cleave({"fit", "e.yaml", "-o", "other.json"}).err, Contains("is not a model"));
  CHECK(folder.read("other.json") == config);
}

TEST_CASE("fit stops at the config's timeout") {
  const Scratch folder;
  folder.write("e.yaml",
               "datasets: {d: {synthetic: {shape: xor, rows: 2000}}}\n"
               "methods: {m: {perceptron: {epochs: 1000000}}}\ntimeout: 0.05");
  const Finished finished = folder.cleave({"fit", "e.yaml", "-o", "m.json"});
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, Contains("timeout"));
  CHECK_FALSE(std::filesystem::exists(folder / "m.json"));
}

TEST_CASE("fit counts a row by its weight, in gaps too, and leaves out test rows") {
  const Scratch folder;
  const auto weights_of = [&](const std::string& table, const std::string& roles) {
    folder.write("d.csv", table);
    folder.write("e.yaml", "datasets: {d: {csv: {path: d.csv" + roles +
                               "}}}\nmethods: {m: [standardize, shrunken_centroids]}");
    succeeded(folder, {"fit", "e.yaml", "-o", "m.json"});
    const std::string shown = succeeded(folder, {"explain", "m.json"}).out;
    return shown.substr(shown.find("Weights"));
  };
  const std::string expected = weights_of("x,class\n1,a\n1,a\n1,a\n3,a\n,b\n4,b\n8,b\n8,b\n", "");
  CHECK(weights_of("x,w,class\n1,3,a\n3,1,a\n,1,b\n4,1,b\n8,2,b\n99,0,a\n", ", weight: w") == expected);
  CHECK(weights_of("x,f,class\n1,train,a\n1,train,a\n1,train,a\n3,train,a\n,train,b\n4,train,b\n8,train,b\n"
                   "8,train,b\n50,test,a\n60,test,b\n",
                   ", fold: f") == expected);
  CHECK(weights_of("x,t,class\n1,8,a\n1,1,a\n1,2,a\n3,3,a\n,4,b\n4,5,b\n8,6,b\n8,7,b\n", ", time: t") ==
        expected);
}

TEST_CASE("fit takes one value of per") {
  const Scratch folder;
  folder.write("d.csv", "site,x,class\nu,0,a\nu,1,a\nu,2,b\nu,3,b\nv,10,a\nv,11,a\nv,12,b\nv,13,b\n");
  folder.write(
      "e.yaml",
      "datasets: {d: {path: d.csv, per: site}}\nmethods: {m: nearest_mean}\nvalidation: resubstitution");
  CHECK_THAT(folder.cleave({"fit", "e.yaml", "--dataset", "d", "-o", "m.json"}).err,
             Contains("d[site=u] and d[site=v]"));
  succeeded(folder, {"fit", "e.yaml", "--dataset", "d[site=v]", "-o", "m.json"});
  CHECK_THAT(succeeded(folder, {"explain", "m.json"}).out, Contains("d[site=v]") && Contains("g = 2 x - 23"));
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
  CHECK(rows[0] == Words{"function", "term", "weight", "standardised", "odds_ratio", "fills_gaps"});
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
  CHECK_THAT(refusal(with("\"version\": 2", "\"version\": 3")), Contains("newer"));
  CHECK_THAT(refusal(with("\"largest\"", "\"mine\"")), Contains("--plugin-dir"));
  CHECK_THAT(refusal(with("\"fill\": [", "\"fill\": [1,")), Contains("cannot be loaded"));
}

TEST_CASE("models of the first format version predict as they did") {
  const Scratch folder;
  const std::filesystem::path fixtures =
      source_path("tests/framework/modelling") / GENERATE("version1", "version1/released");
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
    CHECK_THAT(succeeded(folder, {"explain", model.replace_extension(".json")}).out, Contains("fills gaps"));
    ++models;
  }
  CHECK(models >= 4);
}

}  // namespace
}  // namespace cleave::testing
