#pragma once

#include "registry/registry.hpp"

#include <cleave/dataset.hpp>
#include <cleave/errors.hpp>
#include <cleave/value.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

// A plugin with a validated value for every parameter, in the order of their declarations.
struct Component {
  const Plugin* plugin = nullptr;
  Value::Map values;
  Location where;

  template <class Kind>
  std::unique_ptr<Kind> create() const {
    return plugin->create<Kind>(values);
  }
};

// The plugin with these values, which must be valid, and its defaults for the rest.
Component make_component(const Plugin& plugin, const Value::Map& values, Location where);
// The plugins that do a job where a config names none.
std::vector<Component> default_components(const Registry& registry, Default::For job, const Location& where);

// Any number of wrappers, then a classifier.
using Chain = std::vector<Component>;

// One value out of a `grid` or `tune` list.
struct Choice {
  std::size_t stage = 0;  // index in the chain
  std::string parameter;
  std::string label;  // the parameter's name, with its stage's where that is needed to tell them apart
  Value value;
  std::optional<std::string> setting{};   // the entry that it is for, if the parameter is a map of settings
  std::optional<std::size_t> position{};  // under {tune: auto}: its place among candidates not yet known
};

struct Candidate {
  Chain chain;
  std::vector<Choice> tuned;  // empty unless the method has `tune`
};

struct MethodSpec {
  std::string name;    // "ridge[ridge=0.1]"
  std::string family;  // "ridge"
  std::vector<Choice> grid_point;
  std::vector<Candidate> candidates;  // one for each combination of `tune` values, in the order written
  Location where;

  bool is_tuned() const { return !candidates.front().tuned.empty(); }
};

// A dataset under one validation. A grid on the validation or on the dataset's parameters gives several.
struct DatasetSpec {
  std::string name;    // "iris[train_per_class=5]"
  std::string family;  // "iris"
  std::vector<Choice> grid_point;
  Component source;
  std::optional<Component> validation;  // if not set, the rows decide
};

struct Tuning {
  enum class Rule : std::uint8_t { best, one_se };

  std::optional<Component> validation;
  std::optional<Component> metric;
  Rule rule = Rule::best;
  std::optional<std::size_t> candidates;  // how many combinations are drawn
};

// A config, validated and fully resolved. It points into the Registry that it was read with.
struct Experiment {
  std::filesystem::path path;
  std::string text;
  std::string name;
  bool named_after_file = false;  // the config has no `name`
  std::uint64_t seed = 0;
  std::vector<DatasetSpec> datasets;
  std::vector<MethodSpec> methods;
  Tuning tuning;
  std::vector<Component> metrics;
  std::size_t permutations = 0;
  bool keep_scores = false;  // `keep_scores: true`; a metric that needs them keeps them too
  bool keep_weights = false;
  std::optional<double> timeout;      // seconds for one result
  std::optional<std::size_t> memory;  // the budget in bytes, from `memory: 4G`
};

// Reads and validates a config, after loading its `plugins:` into the registry. Throws InputError.
Experiment read_experiment(const std::filesystem::path& path, Registry& registry);
Experiment parse_experiment(std::string text, const std::filesystem::path& path, Registry& registry);

// The dataset plugin for a file named on the command line, with its `--set KEY=VALUE` settings.
Component dataset_for_file(const std::filesystem::path& file, const std::vector<std::string>& settings,
                           const Registry& registry);
// The same, for the table that `join` names.
FileOpener file_opener(const Registry& registry);

}  // namespace cleave
