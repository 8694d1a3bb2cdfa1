#include "config/limits.hpp"
#include "config/sections.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave::config {
namespace {

// A list inside a chain is spliced in, so that an alias can stand for several stages.
void append_stages(const Node& node, const StageReader& reader, std::vector<Stage>& stages) {
  if (node.is_list()) {
    for (const NodePtr& item : node.items) append_stages(*item, reader, stages);
    return;
  }
  if (stages.size() == max_stages) {
    throw InputError(node.where(), fmt::format("a chain has at most {} stages", max_stages));
  }
  const Named named = split_named(node, "a classifier or wrapper");
  const Plugin& plugin = reader.plugin(named.name, {PluginKind::classifier, PluginKind::wrapper});
  stages.push_back(reader.stage(plugin, named.parameters, named.name.where(), Lists::grid_and_tune));
}

// `fisher: {shrinkage: 0.1}` reads naturally, but its "fisher" is only the user's name for the method.
void refuse_missing_plugin(const Node::Entry& entry, const Registry& registry) {
  const Plugin* namesake = registry.find(entry.key->text);
  const Node& value = *entry.value;
  if (namesake == nullptr) return;
  const auto is_given = [&](const Parameter& parameter) {
    return value.find(parameter.name) != nullptr && registry.find(parameter.name) == nullptr;
  };
  if (!value.is_null() && std::none_of(namesake->parameters.begin(), namesake->parameters.end(), is_given))
    return;
  const std::string& name = namesake->name;
  throw InputError(entry.key->where(), fmt::format("the method '{}' names no plugin", name),
                   fmt::format("the key is only your name for it: write {}: {}", name,
                               value.is_null() ? name : fmt::format("{{{}: {}}}", name, value.shown())));
}

void check_chain(const std::vector<Stage>& stages, const Node& name) {
  if (stages.empty()) {
    throw InputError(name.where(), fmt::format("the method '{}' is an empty chain", name.text),
                     "give it a classifier, such as fisher");
  }
  for (std::size_t i = 0; i + 1 < stages.size(); ++i) {
    if (stages[i].plugin->kind() == PluginKind::wrapper) continue;
    throw InputError(
        stages[i].where,
        fmt::format("{} is a classifier, so {} cannot follow it", stages[i].name, stages[i + 1].name),
        "a chain is any wrappers and then one classifier; to compare classifiers, name a method for each");
  }
  if (stages.back().plugin->kind() == PluginKind::wrapper) {
    throw InputError(stages.back().where,
                     fmt::format("the method '{}' ends with the wrapper {}", name.text, stages.back().name),
                     fmt::format("a chain ends with a classifier, as in [{}, fisher]", stages.back().name));
  }
}

}  // namespace

std::vector<MethodSpec> read_method(const Node::Entry& entry, const Draw& draw, StageReader& reader) {
  const Node& name = *entry.key;
  refuse_missing_plugin(entry, reader.registry());
  std::vector<Stage> stages;
  append_stages(*entry.value, reader, stages);
  check_chain(stages, name);

  std::vector<MethodSpec> methods;
  for_each_combination(stages, false, draw, [&](const Combination& point) {
    MethodSpec method{name.text + point.suffix, name.text, point.choices, {}, name.where()};
    for_each_combination(stages, true, draw, [&](const Combination& tuned) {
      Candidate candidate{{}, tuned.choices};
      for (const Stage& stage : stages) candidate.chain.push_back(reader.component(stage));
      method.candidates.push_back(std::move(candidate));
    });
    methods.push_back(std::move(method));
  });
  return methods;
}

}  // namespace cleave::config
