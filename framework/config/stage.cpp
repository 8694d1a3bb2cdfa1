#include "config/stage.hpp"

#include "config/limits.hpp"
#include "config/lists.hpp"
#include "config/values.hpp"
#include "config/wording.hpp"

#include <cleave/classifier.hpp>
#include <cleave/dataset.hpp>
#include <cleave/metric.hpp>
#include <cleave/splits.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::config {
namespace {

// About the memory that a value takes, counted in numbers.
std::size_t weight_of(const Value& value) {
  std::size_t weight = 1;
  if (value.is_text()) weight += value.text().size() / sizeof(Value);
  if (value.is_list()) {
    for (const Value& item : value.list()) weight += weight_of(item);
  }
  if (value.is_map()) {
    for (const auto& entry : value.map()) weight += weight_of(entry.first) + weight_of(entry.second);
  }
  return weight;
}

void refuse_bare_list(const Node& node, const Parameter& parameter) {
  using enum Parameter::Type;
  const auto type = parameter.type;
  if (!node.is_list() || type == text_list || type == number_list || type == matrix || type == text_rows)
    return;
  throw InputError(
      node.where(), fmt::format("{} takes one value, not the list {}", parameter.name, node.shown()),
      "write {grid: [...]} to see each value's result, or {tune: [...]} to choose one in each fold");
}

void check_parameter_names(const std::string& name, const std::vector<Parameter>& declared,
                           const Node& given) {
  std::vector<std::string> known;
  known.reserve(declared.size());
  for (const Parameter& parameter : declared) known.push_back(parameter.name);
  const std::string advice =
      known.empty() ? "it has none" : fmt::format("`cleave plugins {}` lists them all", name);
  if (!given.is_map() && !given.is_null()) {
    throw InputError(
        given.where(), fmt::format("{} takes a map of parameters, not {}", name, given.shown()),
        known.empty() ? advice : fmt::format("write {{{}: {{{}: ...}}}}; {}", name, known[0], advice));
  }
  check_keys(given, known, name + " has no parameter", advice);
}

}  // namespace

Named split_named(const Node& node, std::string_view what) {
  static const Node no_parameters;
  if (node.is_scalar()) return {node, no_parameters};
  if (node.entries.size() == 1) return {*node.entries[0].key, *node.entries[0].value};
  if (node.entries.empty()) {
    throw InputError(node.where(), fmt::format("expected {}, found {}", what, node.shown()),
                     "write name or {name: {parameter: value}}");
  }
  const std::string& first = node.entries[0].key->text;
  const Node& second = *node.entries[1].key;
  throw InputError(second.where(),
                   fmt::format("expected {}, found both '{}' and '{}'", what, first, second.text),
                   fmt::format("parameters go one level further in, as in {{{}: {{{}: ...}}}}; several "
                               "stages or metrics go in a list",
                               first, second.text));
}

void check_keys(const Node& map, std::span<const std::string> known, std::string_view problem,
                std::string_view advice) {
  for (const Node::Entry& entry : map.entries) {
    const std::string& key = entry.key->text;
    if (std::find(known.begin(), known.end(), key) != known.end()) continue;
    throw InputError(entry.key->where(), fmt::format("{} '{:.100}'", problem, key), mend(key, known, advice));
  }
}

const Plugin& StageReader::plugin(const Node& name, std::initializer_list<PluginKind> kinds) const {
  const auto fits = [kinds](const Plugin* plugin) {
    return std::find(kinds.begin(), kinds.end(), plugin->kind()) != kinds.end();
  };
  const Plugin* found = registry_.find(name.text);
  if (found != nullptr && fits(found)) return *found;

  std::vector<std::string> wanted;
  for (const PluginKind kind : kinds) wanted.emplace_back(kind_name(kind));
  if (found != nullptr) {
    throw InputError(
        name.where(),
        fmt::format("'{}' is a {}, not a {}", name.text, kind_name(found->kind()), joined(wanted, " or ")),
        "`cleave plugins` lists them by kind");
  }
  std::vector<std::string> known;
  for (const Plugin* plugin : registry_.plugins()) {
    if (fits(plugin)) known.push_back(plugin->name);
  }
  const std::string advice = known.size() <= 8
                                 ? "use " + joined(known, " or ")
                                 : "`cleave plugins` lists them all, and the config's `plugins:` loads more";
  throw InputError(name.where(),
                   fmt::format("there is no {} called {}", joined(wanted, " or "), name.shown()),
                   mend(name.text, known, advice));
}

Stage StageReader::stage(const Plugin& plugin, const Node& parameters, const Location& where,
                         Lists lists) const {
  Stage result = stage(plugin.name, plugin.parameters, parameters, where, lists);
  result.plugin = &plugin;
  return result;
}

Stage StageReader::stage(const std::string& name, const std::vector<Parameter>& declared,
                         const Node& parameters, const Location& where, Lists lists) const {
  check_parameter_names(name, declared, parameters);
  Stage result{name, nullptr, where, {}, {}};
  for (const Parameter& parameter : declared) {
    if (parameter.required && parameters.find(parameter.name) == nullptr) {
      throw InputError(where, fmt::format("{} needs the parameter '{}'", name, parameter.name),
                       fmt::format("give {}: {}", accepted_values(parameter), parameter.help));
    }
    result.values.emplace_back(parameter.name, parameter.fallback);
  }
  for (const Node::Entry& entry : parameters.entries) {
    const auto parameter = std::find_if(declared.begin(), declared.end(), [&entry](const Parameter& each) {
      return each.name == entry.key->text;
    });
    read_parameter(*entry.value, *parameter, static_cast<std::size_t>(parameter - declared.begin()), lists,
                   result);
  }
  return result;
}

void StageReader::read_parameter(const Node& node, const Parameter& parameter, std::size_t index, Lists lists,
                                 Stage& stage) const {
  const auto add_axis = [&](const Node::Entry& list, const std::optional<std::string>& setting) {
    stage.axes.push_back(read_axis(list, parameter, setting, lists, folder_));
    stage.axes.back().parameter = index;
  };
  if (const Node::Entry* list = list_entry(node, parameter)) {
    for (const NodePtr& item : list->value->items) check_named_plugin(*item, parameter);
    return add_axis(*list, std::nullopt);
  }
  if (lists == Lists::grid_and_tune) refuse_bare_list(node, parameter);
  stage.values[index].second = read_value(node, parameter, folder_);
  check_named_plugin(node, parameter);
  if (parameter.type != Parameter::Type::settings) return;
  for (const Node::Entry& entry : node.entries) {
    if (const Node::Entry* list = setting_list_entry(*entry.value)) add_axis(*list, entry.key->text);
  }
}

void StageReader::check_named_plugin(const Node& node, const Parameter& parameter) const {
  if (parameter.type != Parameter::Type::metric || !node.is_scalar()) return;
  if (!plugin(node, {PluginKind::metric}).create<Metric>()->traits().needs_scores) return;
  throw InputError(node.where(), fmt::format("{} measures scores, which no decision changes", node.text),
                   "name a metric of the predicted classes, such as f1 or cost");
}

Component StageReader::component(const Stage& stage) {
  values_made_ += 2;
  for (const auto& entry : stage.values) values_made_ += weight_of(entry.second);
  if (values_made_ > max_values) {
    throw InputError(
        stage.where,
        fmt::format("with its grid and tune lists multiplied out, the config has over {} values", max_values),
        "shorten the lists, or divide the config");
  }
  try {
    Parameters parameters(stage.values);
    std::visit([&parameters](const auto& factory) { factory(parameters); }, stage.plugin->factory);
  } catch (const std::exception& error) {
    std::string point;
    for (const Axis& each : stage.axes) {
      const auto& entry = stage.values[each.parameter];
      point += fmt::format("{} {}={}", point.empty() ? " with" : ",", entry.first, entry.second.to_string());
    }
    throw InputError(stage.where, fmt::format("{}{}: {}", stage.name, point, error.what()));
  }
  return {stage.plugin, stage.values, stage.where};
}

}  // namespace cleave::config
