#include "config/yaml.hpp"
#include "output/json.hpp"
#include "support/scratch.hpp"

#include <catch2/catch.hpp>

#include <cstdlib>

namespace cleave::testing {
namespace {

// Typed as an editor types YAML, which knows nothing of the declarations.
Value as_an_editor_sees(const config::Node& node) {
  Value::List list;
  Value::Map map;
  for (const auto& item : node.items) list.push_back(as_an_editor_sees(*item));
  for (const auto& entry : node.entries) map.emplace_back(entry.key->text, as_an_editor_sees(*entry.value));
  if (!node.is_scalar()) return node.is_list() ? Value(list) : node.is_map() ? Value(map) : Value();
  if (node.text == "true" || node.text == "false") return node.text == "true";
  char* end = nullptr;
  const double number = std::strtod(node.text.c_str(), &end);
  return !node.text.empty() && *end == '\0' ? Value(number) : Value(node.text);
}

// For each config, whether python-jsonschema, which also checks the schema itself, accepts it.
std::vector<bool> accepted(const std::vector<std::string>& configs) {
  const Scratch scratch;
  const std::string plugin = build_path("lib/test-plugins/probes.so");
  scratch.write("schema.json", scratch.cleave({"schema", "--plugin-dir", plugin}).out);
  Words command{"jsonschema", "--output", "pretty", "schema.json"};
  for (std::size_t i = 0; i < configs.size(); ++i) {
    scratch.write(std::to_string(i), json_text(as_an_editor_sees(*config::parse_yaml(configs[i], "config"))));
    command.insert(command.end(), {"--instance", std::to_string(i)});
  }
  const Finished finished = scratch.run(command);
  std::vector<bool> verdicts;
  for (std::size_t i = 0; i < configs.size(); ++i) {
    const std::string file = "]===(" + std::to_string(i) + ")";
    verdicts.push_back(finished.out.find("SUCCESS" + file) != std::string::npos);
    REQUIRE((verdicts.back() || finished.err.find("ValidationError" + file) != std::string::npos));
  }
  return verdicts;
}

void check_all(const std::vector<std::string>& configs, bool expected) {
  const std::vector<bool> verdicts = accepted(configs);
  for (std::size_t i = 0; i < configs.size(); ++i) {
    INFO(configs[i]);
    CHECK(verdicts[i] == expected);
  }
}

std::string method_config(const std::string& method) {
  return "datasets: {d: d.csv}\nmethods: {m: " + method + "}\n";
}
std::string dataset_config(const std::string& dataset) {
  return "methods: {m: mse}\ndatasets: {d: " + dataset + "}\n";
}

}  // namespace

TEST_CASE("the schema accepts the example configs, every form of config and a user's plugin") {
  std::vector<std::string> configs{
      method_config("[[wrap, {wrap: }], {probe: {share: {tune: [0, auto]}, weights: {a: 1}, texts: 1, "
                    "matrix: [[1]]}}]"),
      method_config("mse") +
          "x-anchors: 1\nmemory: 4G\npermutations: none\nmetrics: mcc\ntuning: {metric: kappa}",
      method_config("mse") + "validation: {holdout: {train_per_class: {grid: [5, 10]}}}",
      dataset_config("{csv: {path: d.csv, header: true, drop: [1, ward]}, validation: predefined}"),
      dataset_config("{path: d.csv, label: 1, validation: {kfold: {folds: 3}}}"),
      dataset_config("{arff: d.txt}")};
  const std::size_t written_here = configs.size();
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("configs"))) {
    if (entry.path().extension() == ".yaml") configs.push_back(read_file(entry.path()));
  }
  CHECK(configs.size() > written_here);
  check_all(configs, true);
}

TEST_CASE("the schema rejects mistakes") {
  check_all({method_config("fischer"), method_config("csv"), method_config("{probe: {shaer: 1}}"),
             method_config("{probe: {share: 1.5}}"), method_config("{probe: {count: {grid: [1.5]}}}"),
             method_config("{probe: {mode: online}}"), method_config("{probe: {weights: {a: 0}}}"),
             method_config("mse") + "validation: {kfold: {folds: {tune: [2]}}}",
             method_config("mse") + "metric: mcc", dataset_config("{csv: {label: y}}"), "methods: {m: mse}"},
            false);
}

}  // namespace cleave::testing
