#include "config/patterns.hpp"
#include "config/sections.hpp"
#include "config/settings.hpp"
#include "config/values.hpp"
#include "config/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace config {
namespace {

// How well one of a plugin's extensions fits a file: 0 for not at all, and more for a longer ending.
std::size_t extension_fit(const std::string& extension, const std::string& name, bool is_folder) {
  if (is_folder) return extension == "/" ? 2 : 0;
  if (extension == "*") return 1;
  return name.ends_with(lower_case(extension)) ? 1 + extension.size() : 0;
}

const Plugin& plugin_for_path(const Node& path, const StageReader& reader) {
  const std::filesystem::path file =
      read_value(path, {.name = "path", .type = Parameter::Type::path, .required = true}, reader.folder())
          .text();
  std::string name = lower_case(file.filename());
  if (name.ends_with(".gz") || name.ends_with(".bz2")) name.erase(name.rfind('.'));
  const bool is_folder = std::filesystem::is_directory(file);

  std::vector<std::string> readers;
  std::size_t best = 1;
  for (const Plugin* plugin : reader.registry().plugins()) {
    std::size_t fit = 0;
    for (const std::string& extension : plugin->capabilities.extensions) {
      fit = std::max(fit, extension_fit(extension, name, is_folder));
    }
    if (plugin->kind() != PluginKind::dataset || fit < best) continue;
    if (fit > best) readers.clear();
    best = fit;
    readers.push_back(plugin->name);
  }
  if (readers.size() == 1) return reader.registry().at(readers.front());
  throw InputError(
      path.where(),
      readers.empty() ? fmt::format("no dataset plugin reads {}", path.shown())
                      : fmt::format("{} could be read by {}", path.shown(), joined(readers, " or ")),
      "name the plugin: {NAME: {path: ...}} in a config, or --set format=NAME on the command line");
}

// A bare path stands for {path: ...}.
Node with_path_spelled_out(const Node& node) {
  if (!node.is_scalar()) return node;
  Node map{.kind = Node::Kind::map, .file = node.file, .line = node.line, .column = node.column};
  map.entries.push_back({scalar_node("path"), std::make_shared<const Node>(node)});
  return map;
}

// The first path of a grid picks the plugin for all of them.
const Node& first_path(const Node& path) {
  const Node* grid = path.find("grid");
  return grid == nullptr || grid->items.empty() ? path : *grid->items.front();
}

struct Source {
  const Plugin& plugin;
  Node parameters;
  Location where;
};

Source find_source(const Node& node, const StageReader& reader) {
  const Plugin* named = reader.registry().find(node.text);
  if (named != nullptr && named->kind() == PluginKind::dataset &&
      !std::filesystem::exists(reader.folder() / node.text)) {
    return {*named, {}, node.where()};
  }
  Node map = with_files_listed(with_path_spelled_out(node).without("validation"), reader.folder());
  const Node* path = map.find("path");
  const Plugin* first = map.entries.empty() ? nullptr : reader.registry().find(map.entries.front().key->text);
  if (path != nullptr && (first == nullptr || first->kind() != PluginKind::dataset)) {
    return {plugin_for_path(first_path(*path), reader), map, node.where()};
  }
  const Named parts = split_named(map, "a data file or one dataset plugin");
  const Plugin& plugin = reader.plugin(parts.name, {PluginKind::dataset});
  const bool takes_path = std::any_of(plugin.parameters.begin(), plugin.parameters.end(),
                                      [](const Parameter& parameter) { return parameter.name == "path"; });
  return {plugin,
          takes_path ? with_files_listed(with_path_spelled_out(parts.parameters), reader.folder())
                     : parts.parameters,
          parts.name.where()};
}

// Beside the plugin or the path, or among the plugin's parameters.
const Node* own_validation(const Node& dataset, const Node& parameters) {
  const Node* outer = dataset.find("validation");
  const Node* inner = parameters.find("validation");
  if (outer != nullptr && inner != nullptr) {
    throw InputError(inner->where(), "this dataset has two validations", "keep one of them");
  }
  return outer != nullptr ? outer : inner;
}

}  // namespace

std::vector<DatasetSpec> read_dataset(const Node::Entry& entry, const std::optional<Stage>& validation,
                                      StageReader& reader) {
  const Source source = find_source(*entry.value, reader);
  const Node* own = own_validation(*entry.value, source.parameters);
  std::vector<Stage> stages{
      reader.stage(source.plugin, source.parameters.without("validation"), source.where, Lists::grid)};
  if (own != nullptr) {
    stages.push_back(read_validation(*own, reader, Lists::grid));
  } else if (validation) {
    stages.push_back(*validation);
  }

  std::vector<DatasetSpec> datasets;
  const std::string& name = entry.key->text;
  for_each_combination(stages, false, {}, [&](const Combination& point) {
    datasets.push_back({name + point.suffix, name, point.choices, reader.component(stages[0]), std::nullopt});
    if (stages.size() > 1) datasets.back().validation = reader.component(stages[1]);
  });
  return datasets;
}

}  // namespace config

Component dataset_for_file(const std::filesystem::path& file, const std::vector<std::string>& settings,
                           const Registry& registry) {
  using namespace config;
  StageReader reader(registry, {});
  const Node given = with_settings(with_path_spelled_out(*scalar_node(file)), settings);
  const Node* format = given.find("format");
  const Plugin& plugin = format == nullptr ? plugin_for_path(*given.find("path"), reader)
                                           : reader.plugin(*format, {PluginKind::dataset});
  return reader.component(reader.stage(plugin, given.without("format"), {file.string()}, Lists::none));
}

FileOpener file_opener(const Registry& registry) {
  return [&registry](const std::filesystem::path& file, const std::vector<std::string>& settings) {
    return dataset_for_file(file, settings, registry).create<Dataset>();
  };
}

}  // namespace cleave
