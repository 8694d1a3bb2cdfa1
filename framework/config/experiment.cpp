#include "config/experiment.hpp"

#include "config/declarations.hpp"
#include "config/limits.hpp"
#include "config/sections.hpp"
#include "config/values.hpp"
#include "config/wording.hpp"

#include <cleave/input.hpp>

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <set>

namespace cleave {
namespace config {
namespace {

constexpr std::string_view smallest_config =
    "the smallest config is two lines: `datasets: {mine: data.csv}` and `methods: {lda: fisher}`";

void check_top_level(const Node& root) {
  if (!root.is_map()) {
    throw InputError(root.where(), fmt::format("expected a config, found {}", root.shown()), smallest_config);
  }
  std::vector<std::string> known{"datasets", "methods", "validation", "tuning", "metrics"};
  for (const Parameter& setting : experiment_settings()) known.push_back(setting.name);
  // Keys that start with "x-" are a place for anchors, and "$schema" is for editors.
  Node ours = root.without("$schema");
  std::erase_if(ours.entries, [](const Node::Entry& entry) { return entry.key->text.starts_with("x-"); });
  check_keys(ours, known, "a config has no key", "its keys are " + joined(known, " and "));
}

// A unit is required: to Slurm a bare 4000 is megabytes, and to most other programs bytes.
std::size_t memory_bytes(const Node& node) {
  const std::string text = lower_case(node.text);
  double amount = 0;
  std::string_view unit = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  const std::size_t power = unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit[0]);
  if (power != std::string_view::npos &&
      (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib")) {
    const double bytes = std::ldexp(amount, 10 * static_cast<int>(power + 1));
    if (bytes >= 1 && bytes < 0x1p63) return static_cast<std::size_t>(bytes);
  }
  throw InputError(node.where(),
                   fmt::format("memory must be a positive size with its unit, not {}", node.shown()),
                   "write it as 512M or 4G");
}

void load_plugins(const Node& listed, const std::filesystem::path& folder, Registry& registry) {
  for (const NodePtr& item :
       listed.is_list() ? listed.items : std::vector{std::make_shared<const Node>(listed)}) {
    if (item->text.empty())
      throw InputError(item->where(), "expected a plugin library or folder, found nothing");
    try {
      registry.load(resolved_path(item->text, folder));
    } catch (const InputError& error) {
      throw InputError(item->where(), error.what());
    }
  }
}

void read_settings(const Node& root, Experiment& experiment, Registry& registry) {
  const std::filesystem::path folder = experiment.path.parent_path();
  for (const Parameter& setting : experiment_settings()) {
    const Node* node = root.find(setting.name);
    const Value value = node == nullptr ? Value() : read_value(*node, setting, folder);
    if (value.is_null()) continue;
    if (setting.name == "name") experiment.name = value.text();
    if (setting.name == "seed") experiment.seed = value.count();
    if (setting.name == "permutations" && value.is_number()) experiment.permutations = value.count();
    if (setting.name == "keep_scores") experiment.keep_scores = value.flag();
    if (setting.name == "keep_weights") experiment.keep_weights = value.flag();
    if (setting.name == "timeout") experiment.timeout = value.number();
    if (setting.name == "memory") experiment.memory = memory_bytes(*node);
    if (setting.name == "plugins") load_plugins(*node, folder, registry);
  }
  experiment.named_after_file = experiment.name.empty();
  if (experiment.named_after_file) experiment.name = experiment.path.stem();
}

// The specs of every entry under `key`.
template <class Read>
auto read_section(const Node& root, const char* key, std::string_view example, const Read& read) {
  const Node* section = root.find(key);
  if (section == nullptr)
    throw InputError(root.where(), fmt::format("the config has no {}", key), smallest_config);
  if (section->entries.empty()) {
    throw InputError(section->where(),
                     fmt::format("{} must give each a name, but is {}", key, section->shown()),
                     fmt::format("below it, indented with spaces, write lines such as `{}`", example));
  }
  decltype(read(section->entries.front())) specs;
  std::set<std::string> names;
  for (const Node::Entry& entry : section->entries) {
    for (auto& spec : read(entry)) {
      if (!names.insert(spec.name).second) {
        throw InputError(entry.key->where(), fmt::format("two {} are called '{}'", key, spec.name),
                         "rename one");
      }
      specs.push_back(std::move(spec));
    }
  }
  return specs;
}

}  // namespace
}  // namespace config

Experiment parse_experiment(std::string text, const std::filesystem::path& path, Registry& registry) {
  using namespace config;
  const Location file{path.string()};
  text = decode_yaml(text, file.file);
  const NodePtr root = parse_yaml(text, file.file);
  check_top_level(*root);

  Experiment experiment;
  experiment.path = path;
  experiment.text = std::move(text);
  read_settings(*root, experiment, registry);
  StageReader reader(registry, path.parent_path());
  std::optional<Stage> validation;
  if (const Node* node = root->find("validation")) validation = read_validation(*node, reader, Lists::grid);
  experiment.tuning = read_tuning(root->find("tuning"), reader);
  const Draw draw{experiment.tuning.candidates, experiment.seed};
  experiment.datasets = read_section(*root, "datasets", "iris: data/iris.csv", [&](const Node::Entry& entry) {
    return read_dataset(entry, validation, reader);
  });
  experiment.methods =
      read_section(*root, "methods", "lda: [standardize, fisher]",
                   [&](const Node::Entry& entry) { return read_method(entry, draw, reader); });
  experiment.metrics = read_metrics(root->find("metrics"), reader, file);
  if (experiment.datasets.size() * experiment.methods.size() > max_pairings) {
    throw InputError(root->find("methods")->where(),
                     fmt::format("{} methods on {} datasets make more than {} pairs",
                                 experiment.methods.size(), experiment.datasets.size(), max_pairings),
                     "shorten the grids, or divide the config");
  }
  return experiment;
}

Experiment read_experiment(const std::filesystem::path& path, Registry& registry) {
  return parse_experiment(std::string(read_input(path).bytes.substr(0, config::max_bytes + 1)), path,
                          registry);
}

}  // namespace cleave
