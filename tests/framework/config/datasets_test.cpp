#include "configs.hpp"

namespace cleave::testing {

TEST_CASE_METHOD(Configs, "a file's ending picks its plugin") {
  const auto [file, plugin] = GENERATE(table<std::string, std::string>({{"a.CSV", "csv"},
                                                                        {"a.arff.gz", "arff"},
                                                                        {"a.Svm.BZ2", "libsvm"},
                                                                        {"images-idx3-ubyte.gz", "idx"},
                                                                        {"a.xlsx", "xlsx"},
                                                                        {"no_ending", "csv"}}));
  CHECK(dataset_for_file(scratch.write(file, ""), {}, registry).plugin->name == plugin);
  CHECK(read(with_dataset(file)).datasets.at(0).source.plugin->name == plugin);
}

TEST_CASE_METHOD(Configs, "a folder is read as images") {
  scratch.write("faces.csv/a/1.pgm", "");
  CHECK(read(with_dataset("faces.csv")).datasets.at(0).source.plugin->name == "images");
}

TEST_CASE_METHOD(Configs, "a path starts from the config's folder, and must exist") {
  for (const char* form : {"d.csv", "{csv: d.csv}", "{path: d.csv}", "{csv: {path: d.csv}}"}) {
    CHECK(Value(read(with_dataset(form)).datasets.at(0).source.values).at("path").text() ==
          scratch / "d.csv");
  }
  CHECK_THAT(refusal(with_dataset("D.csv")), at(":3:6:", "did you mean 'd.csv'?"));
  CHECK_THAT(refusal(with_dataset("{csv: {label: y}}")), at(":3:7:", "needs the parameter 'path'"));
}

TEST_CASE_METHOD(Configs, "a dataset may carry its own validation") {
  for (const char* form :
       {"{csv: {path: d.csv}, validation: leave_one_out}", "{validation: leave_one_out, csv: d.csv}",
        "{csv: {path: d.csv, validation: leave_one_out}}", "{path: d.csv, validation: leave_one_out}"}) {
    const Experiment experiment = read(with_dataset(form) + "  other: d.csv\nvalidation: resubstitution\n");
    CHECK(experiment.datasets.at(0).validation->plugin->name == "leave_one_out");
    CHECK(experiment.datasets.at(1).validation->plugin->name == "resubstitution");
  }
  CHECK_THAT(refusal(with_dataset("{csv: {path: d.csv, validation: kfold}, validation: kfold}")),
             at(":3:", "two validations"));
}

TEST_CASE_METHOD(Configs, "grids on a dataset and its validation give several datasets") {
  scratch.write("b.csv", "");
  const Experiment experiment =
      read(with_dataset("{path: {grid: [d.csv, b.csv]}}") +
           "validation: {holdout: {train_per_class: {grid: [5, 10]}, repeats: 3}}\n");
  CHECK(names_of(experiment.datasets) ==
        Names{"d[path=d.csv,train_per_class=5]", "d[path=d.csv,train_per_class=10]",
              "d[path=b.csv,train_per_class=5]", "d[path=b.csv,train_per_class=10]"});
  const DatasetSpec& last = experiment.datasets.back();
  CHECK(last.family == "d");
  CHECK(Value(last.validation->values).at("train_per_class") == Value(10));
  CHECK(Value(last.validation->values).at("repeats") == Value(3));
  CHECK(Value(last.source.values).at("path").text() == scratch / "b.csv");
}

TEST_CASE_METHOD(Configs, "settings on the command line are YAML") {
  const auto file = scratch / "d.csv";
  const Value values = dataset_for_file(file, {"label=no", "drop=[1, ward]"}, registry).values;
  CHECK(values.at("label") == Value("no"));
  CHECK(values.at("drop").texts() == Names{"1", "ward"});
  CHECK(dataset_for_file(file, {"format=libsvm"}, registry).plugin->name == "libsvm");
  CHECK_THROWS_WITH(dataset_for_file(file, {"lable=y"}, registry),
                    Contains("--set lable=y: ") && Contains("'label'"));
  CHECK_THROWS_WITH(dataset_for_file(file, {"label"}, registry), Contains("KEY=VALUE"));
  CHECK_THROWS_WITH(dataset_for_file(file, {"label=#1"}, registry), Contains("quotes"));
  CHECK_THROWS_WITH(dataset_for_file(file, {"label=a", "label=b"}, registry), Contains("twice"));
  CHECK_THROWS_WITH(dataset_for_file("absent.csv", {}, registry),
                    Catch::StartsWith("absent.csv: cannot be opened"));
}

}  // namespace cleave::testing
