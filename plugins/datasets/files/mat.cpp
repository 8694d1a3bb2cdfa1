#include "formats.hpp"
#include "lazy_reader.hpp"
#include "readers.hpp"

#include <cleave/dataset.hpp>

namespace cleave::files {
namespace {

ColumnRules matrix_rules(Parameters& parameters) {
  ColumnRules rules = feature_rules(parameters);
  const std::string label =
      text_parameter(parameters, "label", "The column of classes, if no variable holds them");
  if (!label.empty()) rules.label = label;
  return rules;
}

class MatDataset : public FileDataset {
 public:
  explicit MatDataset(Parameters& parameters) : FileDataset(parameters, matrix_rules) {
    const auto variable = [&](const char* name, const char* help) {
      return text_parameter(parameters, name, help);
    };
    training_ = {
        .features =
            variable("features", "The variable with a row for each sample; by default the one matrix"),
        .labels = variable("labels", "The variable of classes; by default the one vector with as many rows"),
        .groups = variable("group", "The variable of subjects, whose rows no split divides"),
        .folds = variable("fold", "The variable of folds for `predefined` validation"),
        .times = variable("time", "The variable of times, which order the rows"),
        .weights = variable("weight", "The variable of row weights"),
        .subsets = variable("per", "A variable, each of whose values gives a dataset"),
        .seeks_labels = !rules().label};
    test_ = {.features =
                 variable("test_features", "The variable of test rows, in `test` or else in the same file"),
             .labels = variable("test_labels", "The variable of their classes"),
             .seeks_labels = training_.seeks_labels};
    if (rules().label && !training_.labels.empty())
      throw InputError("give `label` or `labels`, but not both");
    if (test_path().empty() && !rules().label && test_.features.empty() != test_.labels.empty())
      throw InputError("`test_features` and `test_labels` go together: give both or neither");
  }

  RawTable read_file(const std::filesystem::path& path) const override {
    return read_variables(path, training_);
  }

  RawTable read_file_like(const std::filesystem::path& path, const Precedent& training) const override {
    return read_variables(path, {.features = training_.features,
                                 .labels = training_.labels,
                                 .seeks_labels = false,
                                 .dialect = training.dialect});
  }

  std::optional<RawTable> read_test(const Precedent& training) const override {
    if (test_path().empty() && test_.features.empty()) return std::nullopt;
    readers::MatlabRequest request = test_;
    request.dialect = training.dialect;
    const std::filesystem::path& path = test_path().empty() ? data_path() : test_path();
    RawTable table = read_variables(path, request);
    if (equivalent(path, data_path()) &&
        table.dialect.at("features").text() == training.dialect.at("features").text())
      throw InputError({table.file}, "the test data is the training variable itself",
                       "name another under `test_features`");
    return table;
  }

 private:
  static RawTable read_variables(const std::filesystem::path& path, const readers::MatlabRequest& request) {
    const Input input = read_input(path);
    refuse_other_format(input, "mat");
    return lazy_reader<readers::MatlabReader>("matlab")(input, request);
  }

  readers::MatlabRequest training_;
  readers::MatlabRequest test_;
};

}  // namespace

void add_mat(Registrar& registry) {
  registry.add<MatDataset>("mat", "A matrix and its labels in a MATLAB file, of versions 5 to 7.3",
                           {.extensions = {".mat"}});
}

}  // namespace cleave::files
