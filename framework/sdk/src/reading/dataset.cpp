#include <cleave/dataset.hpp>

#include <fmt/core.h>

#include <cmath>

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

Value settings_parameter(Parameters& parameters, std::string name, std::string help) {
  return parameters.value(
      {.name = std::move(name), .type = Parameter::Type::settings, .help = std::move(help)});
}

double cost_of(const std::string& truth, const Value& value) {
  const std::optional<double> cost = value.is_number() ? value.number()
                                     : value.is_text() ? parse_number(value.text())
                                                       : std::nullopt;
  if (cost && std::isfinite(*cost) && *cost >= 0) return *cost;
  throw InputError(
      fmt::format("`costs` gives {} for the class {}: write a number of 0 or more, as in "
                  "{{ill: 10}} or {{ill: {{well: 10}}}}",
                  value.to_string(), shown(truth)));
}

std::vector<ColumnRules::Cost> costs_parameter(Parameters& parameters) {
  const Value value = settings_parameter(
      parameters, "costs", "What errors cost, as {truth: {predicted: cost}} or {truth: cost}; by default 1");
  std::vector<ColumnRules::Cost> costs;
  if (value.is_null()) return costs;
  for (const auto& [truth, errors] : value.map()) {
    if (!errors.is_map()) {
      costs.push_back({truth, std::nullopt, cost_of(truth, errors)});
      continue;
    }
    for (const auto& [predicted, cost] : errors.map())
      costs.push_back({truth, predicted, cost_of(truth, cost)});
  }
  return costs;
}

std::optional<ColumnRules::Join> join_parameter(Parameters& parameters) {
  const Value value = settings_parameter(
      parameters, "join",
      "A second table that describes the rows, as {path, key} and its reader's parameters");
  if (value.is_null()) return std::nullopt;
  ColumnRules::Join join;
  for (const auto& [name, setting] : value.map()) {
    if (setting.is_null()) continue;
    if (name == "path" && setting.is_text()) {
      join.path = setting.text();
    } else if (name == "key" && setting.is_text()) {
      join.key = setting.text();
    } else {
      // A bare word or number is read as it was typed. Anything else needs its quotes.
      const bool bare =
          setting.is_text() && !setting.text().empty() &&
          setting.text().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos;
      join.settings.push_back(name + "=" + (bare ? setting.text() : setting.to_string()));
    }
  }
  if (join.path.empty()) throw InputError("`join` needs a `path`, as in {path: samples.csv, key: sample}");
  return join;
}

}  // namespace

ColumnRules feature_rules(Parameters& parameters) {
  using enum ColumnRules::LetterCase;
  using enum ColumnRules::Duplicates;
  ColumnRules rules;
  rules.positive = optional_text(parameters, "positive", "The class to put last, on the side where g > 0");
  rules.drop = column_list(parameters, "drop", "Columns to leave out");
  rules.keep = column_list(parameters, "keep",
                           "Columns to use although they look like identifiers, subjects or dates");
  rules.categorical =
      column_list(parameters, "categorical", "Columns to encode as one 0/1 feature per value");
  rules.letter_case = parameters.choice<ColumnRules::LetterCase>(
      "letter_case", {{"refuse", refuse}, {"merge", merge}, {"distinct", distinct}},
      "What to do with labels or values that differ only in letter case");
  rules.duplicates = parameters.choice<ColumnRules::Duplicates>(
      "duplicates", {{"auto", detect}, {"together", together}, {"independent", independent}},
      "Whether the copies of a row stay on one side of a split");
  rules.costs = costs_parameter(parameters);
  return rules;
}

ColumnRules column_rules(Parameters& parameters) {
  using enum ColumnRules::DateOrder;
  auto label =
      optional_text(parameters, "label",
                    "The column of classes; by default one called class, label or target, else the last");
  auto group = optional_text(parameters, "group", "The column of subjects, whose rows no split divides");
  auto fold = optional_text(parameters, "fold", "The column of folds for `predefined` validation");
  auto time = optional_text(parameters, "time", "The column of numbers or dates that orders the rows");
  auto weight = optional_text(parameters, "weight", "The column of row weights; 2 counts a row twice");
  auto per = optional_text(parameters, "per", "A column that gives one dataset for each of its values");
  ColumnRules rules = feature_rules(parameters);
  rules.label = std::move(label);
  rules.group = std::move(group);
  rules.fold = std::move(fold);
  rules.time = std::move(time);
  rules.weight = std::move(weight);
  rules.per = std::move(per);
  rules.text = column_list(parameters, "text", "Columns of free text, which become word counts");
  rules.ngrams = parameters.count("ngrams", 1, {.low = 1, .high = 3},
                                  "The most words in a row that `text` counts together; 2 adds pairs");
  if (rules.ngrams > 1 && rules.text.empty())
    throw InputError("`ngrams` applies to the columns named under `text`, and there are none");
  rules.date_order = parameters.choice<ColumnRules::DateOrder>(
      "date_order", {{"auto", detect}, {"day_first", day_first}, {"month_first", month_first}},
      "How to read a date such as 01/02/2024 in a column named under `time` or `keep`");
  rules.transpose = parameters.flag("transpose", false,
                                    "Whether the file has a row for each feature, named in its first column");
  rules.join = join_parameter(parameters);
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
