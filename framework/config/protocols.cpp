// The keys that say how methods are tested: `validation`, `metrics` and `tuning`.

#include "config/declarations.hpp"
#include "config/sections.hpp"
#include "config/values.hpp"

#include <fmt/core.h>

#include <set>

namespace cleave {
namespace config {
namespace {

Component read_metric(const Node& node, StageReader& reader) {
  const Named named = split_named(node, "a metric");
  const Plugin& plugin = reader.plugin(named.name, {PluginKind::metric});
  return reader.component(reader.stage(plugin, named.parameters, node.where(), Lists::none));
}

}  // namespace

Stage read_validation(const Node& node, const StageReader& reader, Lists lists) {
  // {folds: 5, repeats: 2} is best answered by naming the schemes.
  if (!node.entries.empty()) reader.plugin(*node.entries.front().key, {PluginKind::split});
  const Named named = split_named(node, "one validation scheme");
  return reader.stage(reader.plugin(named.name, {PluginKind::split}), named.parameters, named.name.where(),
                      lists);
}

std::vector<Component> read_metrics(const Node* node, StageReader& reader, const Location& config) {
  if (node == nullptr) return default_components(reader.registry(), Default::For::metric, config);
  std::vector<Component> metrics;
  std::set<const Plugin*> seen;
  for (const NodePtr& item :
       node->items.empty() ? std::vector{std::make_shared<const Node>(*node)} : node->items) {
    const Component& metric = metrics.emplace_back(read_metric(*item, reader));
    if (seen.insert(metric.plugin).second) continue;
    throw InputError(item->where(), fmt::format("the metric '{}' is listed twice", metric.plugin->name),
                     "remove one");
  }
  return metrics;
}

Tuning read_tuning(const Node* node, StageReader& reader) {
  constexpr std::string_view example = "write tuning: {validation: {kfold: {folds: 5}}, metric: accuracy}";
  Tuning tuning;
  if (node == nullptr) return tuning;
  if (!node->is_map()) throw InputError(node->where(), "tuning must be a map, not " + node->shown(), example);
  std::vector<std::string> known{"validation", "metric"};
  for (const Parameter& setting : tuning_settings()) known.push_back(setting.name);
  check_keys(*node, known, "tuning has no key", example);

  if (const Node* validation = node->find("validation"))
    tuning.validation = reader.component(read_validation(*validation, reader, Lists::none));
  if (const Node* metric = node->find("metric")) tuning.metric = read_metric(*metric, reader);
  for (const Parameter& setting : tuning_settings()) {
    const Node* given = node->find(setting.name);
    const Value value = given == nullptr ? Value() : read_value(*given, setting, {});
    if (value.is_word("one_se")) tuning.rule = Tuning::Rule::one_se;
    if (value.is_number()) tuning.candidates = value.count();
  }
  return tuning;
}

}  // namespace config

Component make_component(const Plugin& plugin, const Value::Map& values, Location where) {
  Component component{&plugin, {}, std::move(where)};
  const Value given = values;
  for (const Parameter& parameter : plugin.parameters) {
    const Value* value = given.find(parameter.name);
    component.values.emplace_back(parameter.name, value == nullptr ? parameter.fallback : *value);
  }
  return component;
}

std::vector<Component> default_components(const Registry& registry, Default::For job, const Location& where) {
  std::vector<Component> components;
  for (const Registry::Assigned& assigned : registry.defaults(job))
    components.push_back(make_component(*assigned.plugin, assigned.values, where));
  return components;
}

}  // namespace cleave
