#include "fitted.hpp"

namespace cleave::testing {
namespace {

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
