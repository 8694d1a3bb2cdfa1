#include "authoring/schema.hpp"

#include "config/declarations.hpp"
#include "config/stage.hpp"

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

using config::Lists;
using List = Value::List;
using Map = Value::Map;

Map of_type(Value type) { return {{"type", std::move(type)}}; }
Map any_of(List options) { return {{"anyOf", std::move(options)}}; }
Map definition(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Map list_of(Value item) { return {{"type", "array"}, {"items", std::move(item)}}; }

Map with(Map schema, const char* keyword, Value value) {
  schema.emplace_back(keyword, std::move(value));
  return schema;
}

Map map_of(Value value) {
  return {{"type", "object"}, {"minProperties", 1}, {"additionalProperties", std::move(value)}};
}

Map object_of(Map properties, List required = {}) {
  Map schema{{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
  return required.empty() ? schema : with(schema, "required", std::move(required));
}

Map with_one_key(const Map& schema) { return with(with(schema, "minProperties", 1), "maxProperties", 1); }

Map number_schema(const char* type, const Range& range) {
  Map schema = of_type(type);
  if (std::isfinite(range.low))
    schema.emplace_back(range.excludes_low ? "exclusiveMinimum" : "minimum", range.low);
  if (std::isfinite(range.high)) schema.emplace_back("maximum", range.high);
  return schema;
}

// An editor types `true` as a boolean, where cleave reads the word.
Map words_schema(const std::vector<std::string>& words) {
  List values(words.begin(), words.end());
  for (const std::string& word : words) {
    if (word == "true" || word == "false") values.emplace_back(word == "true");
  }
  return {{"enum", values}};
}

Map typed_schema(const Parameter& parameter) {
  using enum Parameter::Type;
  const Map scalar = of_type(List{"string", "number", "boolean"});
  const Map any_number = number_schema("number", parameter.range);
  switch (parameter.type) {
    case flag:
      return of_type("boolean");
    case integer:
      return number_schema("integer", parameter.range);
    case number:
      return number_schema("number", parameter.range);
    case text:
      return any_of({scalar});
    case path:
    case metric:
      return of_type("string");
    case text_list:
      return any_of({scalar, list_of(scalar)});
    case number_list:
      return list_of(any_number);
    case matrix:
      return list_of(list_of(any_number));
    case class_numbers:
      return map_of(any_number);
    case text_rows:
      return list_of(list_of(any_of({scalar, of_type("null")})));
    case settings:
      return of_type("object");
    case word:
      break;
  }
  return words_schema(parameter.words);
}

Map parameter_schema(const Parameter& parameter, Lists lists) {
  List options{typed_schema(parameter)};
  if (parameter.type != Parameter::Type::word && !parameter.words.empty())
    options.emplace_back(words_schema(parameter.words));
  if (parameter.fallback.is_null() && !parameter.required) options.emplace_back(of_type("null"));
  if (lists != Lists::none) {
    List values{with(list_of(any_of(options)), "minItems", 1)};
    if (parameter.type == Parameter::Type::number || parameter.type == Parameter::Type::integer) {
      const Map end = number_schema("number", positive);
      values.emplace_back(object_of({{"from", end}, {"to", end}, {"count", number_schema("integer", {2})}},
                                    {"from", "to", "count"}));
    }
    Map keys{{"grid", with(any_of(values), "description", "A separate result for each value")}};
    if (parameter.own_candidates > 0) values.emplace_back(words_schema({"auto"}));
    if (lists == Lists::grid_and_tune) {
      keys.emplace_back("tune",
                        with(any_of(values), "description", "Chosen in each fold by inner validation"));
    }
    options.emplace_back(with_one_key(object_of(keys)));
  }
  const Map schema = with(any_of(options), "description", parameter.help);
  return parameter.fallback.is_null() ? schema : with(schema, "default", parameter.fallback);
}

Map parameter_schemas(const std::vector<Parameter>& parameters, Lists lists) {
  Map properties;
  for (const Parameter& parameter : parameters)
    properties.emplace_back(parameter.name, parameter_schema(parameter, lists));
  return properties;
}

// The components that may stand in one place, each as `name` or `{name: {parameters}}`.
struct Alternatives {
  List bare_names;
  Map with_parameters;

  // `extra` are keys that may stand among the parameters.
  void add(const std::string& name, const std::string& summary, const std::vector<Parameter>& parameters,
           Lists lists, const Map& extra = {}) {
    Map properties = parameter_schemas(parameters, lists);
    properties.insert(properties.end(), extra.begin(), extra.end());
    List required;
    for (const Parameter& parameter : parameters) {
      if (parameter.required) required.emplace_back(parameter.name);
    }
    List forms{object_of(properties, required)};
    if (required == List{"path"}) forms.emplace_back(of_type("string"));
    if (required.empty()) {
      forms.emplace_back(of_type("null"));
      bare_names.emplace_back(Map{{"const", name}, {"description", summary}});
    }
    with_parameters.emplace_back(name, with(any_of(forms), "description", summary));
  }

  Map schema() const {
    List options = bare_names;
    options.emplace_back(with_one_key(object_of(with_parameters)));
    return any_of(options);
  }
};

Map plugin_schema(const Registry& registry, std::initializer_list<PluginKind> kinds, Lists lists) {
  Alternatives alternatives;
  for (const Plugin* plugin : registry.plugins()) {
    if (std::find(kinds.begin(), kinds.end(), plugin->kind()) == kinds.end()) continue;
    alternatives.add(plugin->name, plugin->summary, plugin->parameters, lists);
  }
  return alternatives.schema();
}

Map dataset_schema(const Registry& registry) {
  const Map own_validation{{"validation", definition("validation")}};
  Alternatives named;
  List options{with(of_type("string"), "description", "A data file, whose ending picks the plugin")};
  for (const Plugin* plugin : registry.plugins()) {
    if (plugin->kind() != PluginKind::dataset) continue;
    named.add(plugin->name, plugin->summary, plugin->parameters, Lists::grid, own_validation);
    Map beside = own_validation;
    beside.push_back(named.with_parameters.back());
    options.emplace_back(object_of(beside, {plugin->name}));
    // With a path, the plugin's name may be left out.
    if (!plugin->capabilities.extensions.empty())
      options.push_back(beside.back().second.at("anyOf").list().front());
  }
  return any_of(options);
}

}  // namespace

Value config_schema(const Registry& registry) {
  const Map stage =
      plugin_schema(registry, {PluginKind::classifier, PluginKind::wrapper}, Lists::grid_and_tune);
  const Map definitions{{"chain", any_of({stage, with(list_of(definition("chain")), "minItems", 1)})},
                        {"dataset", dataset_schema(registry)},
                        {"metric", plugin_schema(registry, {PluginKind::metric}, Lists::none)},
                        {"validation", plugin_schema(registry, {PluginKind::split}, Lists::grid)}};
  Map keys = parameter_schemas(config::experiment_settings(), Lists::none);
  const auto add = [&keys](const char* key, const Map& schema, const char* help) {
    keys.emplace_back(key, with(schema, "description", help));
  };
  add("datasets", map_of(definition("dataset")), "Each dataset under your name for it");
  add("methods", map_of(definition("chain")),
      "Each method under your name for it: any wrappers, then a classifier");
  add("validation", any_of({definition("validation")}),
      "How the rows are split; if not set, in 10 folds, or forward where they have a time");
  Map tuning = parameter_schemas(config::tuning_settings(), Lists::none);
  tuning.emplace_back("validation", plugin_schema(registry, {PluginKind::split}, Lists::none));
  tuning.emplace_back("metric", definition("metric"));
  add("tuning", object_of(tuning),
      "How each fold chooses from a tune list; by the first metric in 5 inner folds if not set");
  add("metrics", any_of({definition("metric"), with(list_of(definition("metric")), "minItems", 1)}),
      "What is measured; accuracy, balanced_accuracy and macro_f1 if not set");
  add("$schema", of_type("string"), "This schema's location, for editors");

  Map schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "cleave config"}};
  for (const auto& entry : object_of(keys, {"datasets", "methods"})) schema.push_back(entry);
  return with(with(schema, "patternProperties", Map{{"^x-", true}}), "definitions", definitions);
}

}  // namespace cleave
