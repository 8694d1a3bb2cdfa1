#include <cleave/dataset.hpp>

namespace cleave {
namespace {

std::optional<std::string> optional_text(Parameters& parameters, std::string name, std::string help) {
  const Value value =
      parameters.value({.name = std::move(name), .type = Parameter::Type::text, .help = std::move(help)});
  return value.is_null() ? std::nullopt : std::optional(value.text());
}

std::vector<std::string> column_list(Parameters& parameters, std::string name, std::string help) {
  const Value value = parameters.value(
      {.name = std::move(name), .type = Parameter::Type::text_list, .help = std::move(help)});
  return value.is_null() ? std::vector<std::string>() : value.texts();
}

std::filesystem::path path_parameter(Parameters& parameters, std::string name, bool required,
                                     std::string help) {
  const Value value = parameters.value({.name = std::move(name),
                                        .type = Parameter::Type::path,
                                        .required = required,
                                        .help = std::move(help)});
  return value.is_null() ? "" : value.text();
}

}  // namespace

ColumnRules feature_rules(Parameters& parameters) {
  using enum ColumnRules::LetterCase;
  ColumnRules rules;
  rules.positive = optional_text(parameters, "positive", "The class to put last, on the side where g > 0");
  rules.drop = column_list(parameters, "drop", "Columns to leave out");
  rules.keep = column_list(parameters, "keep", "Columns to use although they look like identifiers or dates");
  rules.categorical =
      column_list(parameters, "categorical", "Columns to encode as one 0/1 feature per value");
  rules.letter_case = parameters.choice<ColumnRules::LetterCase>(
      "letter_case", {{"refuse", refuse}, {"merge", merge}, {"distinct", distinct}},
      "What to do with labels or values that differ only in letter case");
  return rules;
}

ColumnRules column_rules(Parameters& parameters) {
  using enum ColumnRules::DateOrder;
  auto label =
      optional_text(parameters, "label",
                    "The column of classes; by default one called class, label or target, else the last");
  auto group = optional_text(parameters, "group", "The column of subjects, whose rows no split divides");
  auto fold = optional_text(parameters, "fold", "The column of folds for `predefined` validation");
  ColumnRules rules = feature_rules(parameters);
  rules.label = std::move(label);
  rules.group = std::move(group);
  rules.fold = std::move(fold);
  rules.date_order = parameters.choice<ColumnRules::DateOrder>(
      "date_order", {{"auto", detect}, {"day_first", day_first}, {"month_first", month_first}},
      "How to read a date such as 01/02/2024 in a column named under `keep`");
  return rules;
}

std::filesystem::path optional_path(Parameters& parameters, std::string name, std::string help) {
  return path_parameter(parameters, std::move(name), false, std::move(help));
}

// Delegates, so that `path` is declared before the rules.
FileDataset::FileDataset(Parameters& parameters, ColumnRules (*declare_rules)(Parameters&))
    : FileDataset(path_parameter(parameters, "path", true, "Where the data is"), parameters, declare_rules) {}

FileDataset::FileDataset(std::filesystem::path path, Parameters& parameters,
                         ColumnRules (*declare_rules)(Parameters&))
    : Dataset(declare_rules(parameters)),
      path_(std::move(path)),
      test_path_(optional_path(parameters, "test", "Separate test data, for `predefined` validation")) {}

std::optional<RawTable> FileDataset::read_test(const Precedent& training) const {
  if (test_path_.empty()) return std::nullopt;
  return read_file_like(test_path_, training);
}

}  // namespace cleave
