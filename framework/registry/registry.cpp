#include "registry/registry.hpp"

#include "registry/library.hpp"

#include <cleave/classifier.hpp>
#include <cleave/dataset.hpp>
#include <cleave/errors.hpp>
#include <cleave/metric.hpp>
#include <cleave/splits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <set>
#include <sstream>

namespace cleave {
namespace {

namespace fs = std::filesystem;

// All that a library claims, in words that an error can show.
std::vector<std::string> claimed_names(const Registrar& contents) {
  std::vector<std::string> names;
  for (const auto& plugin : contents.plugins) names.push_back("the name '" + plugin.name + "'");
  for (const auto& model : contents.models) names.push_back("the model type '" + model.first + "'");
  for (const auto& map : contents.feature_maps) names.push_back("the feature map type '" + map.first + "'");
  return names;
}

std::vector<Parameter> declared_parameters(const Registrar::Plugin& plugin, const Location& where) {
  Parameters parameters;
  try {
    std::visit([&parameters](const auto& factory) { factory(parameters); }, plugin.factory);
  } catch (const std::exception& error) {
    throw InputError(where,
                     fmt::format("'{}' cannot be made with its defaults: {}", plugin.name, error.what()),
                     "cleave constructs a plugin once with no values to learn its parameters, so the "
                     "constructor must accept that; a parameter without a default is then null");
  }
  return parameters.declared();
}

std::vector<fs::path> libraries_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".so") files.push_back(entry.path());
  }
  if (error) throw InputError({folder.string()}, "cannot be read: " + error.message());
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace

std::string_view kind_name(PluginKind kind) {
  constexpr std::array<std::string_view, 5> names{"classifier", "wrapper", "dataset", "metric", "split"};
  return names.at(static_cast<std::size_t>(kind));
}

bool is_plugin_name(std::string_view name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name.front())) != 0 &&
         std::all_of(name.begin(), name.end(), allowed);
}

Hash PluginLibrary::hash() const {
  std::call_once(hashed_, [this] { hash_ = hash_file(path); });
  return hash_;
}

Registry Registry::standard(const std::vector<fs::path>& more) {
  Registry registry;
  registry.load(module_folder() / "plugins");
  for (const fs::path& path : more) registry.load(path);
  // As in PATH, an entry that does not exist is passed over. An empty one is not the working directory.
  const char* variable = std::getenv("CLEAVE_PLUGIN_PATH");
  std::istringstream entries(variable == nullptr ? "" : variable);
  for (std::string entry; std::getline(entries, entry, ':');) {
    std::error_code ignored;
    if (fs::exists(entry, ignored)) registry.load(entry);
  }
  return registry;
}

void Registry::load(const fs::path& path) {
  std::error_code ignored;
  for (const fs::path& file : fs::is_directory(path, ignored) ? libraries_in(path) : std::vector{path}) {
    load_library(file);
  }
}

std::vector<const Plugin*> Registry::load_library(const fs::path& file) {
  std::error_code error;
  const auto library = std::make_shared<const PluginLibrary>(fs::canonical(file, error));
  if (error) {
    throw InputError({file.string()}, "cannot load plugins from here: " + error.message(),
                     "give a plugin's .so file or a folder of them, and build the plugin first");
  }
  const Registrar contents = open_library(library->path);
  if (!holds(*library, contents)) add({library, contents});
  std::vector<const Plugin*> held;
  held.reserve(contents.plugins.size());
  for (const auto& plugin : contents.plugins) held.push_back(&at(plugin.name));
  return held;
}

// A copy of a library counts as that library. Files are only read when their names would clash.
bool Registry::holds(const PluginLibrary& library, const Registrar& contents) const {
  const std::vector<std::string> names = claimed_names(contents);
  const auto owner = names.empty() ? owners_.end() : owners_.find(names.front());
  return owner != owners_.end() &&
         (owner->second->path == library.path || owner->second->hash() == library.hash());
}

void Registry::check_names(const Loaded& incoming) const {
  const Location where{incoming.library->path.string()};
  std::set<std::string> seen;
  for (const std::string& name : claimed_names(incoming.contents)) {
    if (const auto owner = owners_.find(name); owner != owners_.end()) {
      throw InputError(where, fmt::format("{} is already taken by {}", name, owner->second->path.string()),
                       "register it under another name, or load only one of the two libraries");
    }
    if (!seen.insert(name).second) throw InputError(where, name + " is registered twice");
  }
  for (const auto& plugin : incoming.contents.plugins) {
    if (is_plugin_name(plugin.name)) continue;
    throw InputError(where, fmt::format("'{}' cannot name a plugin", plugin.name), plugin_name_rule);
  }
}

// Everything is checked before anything is kept, so a refused library leaves the registry as it was.
void Registry::add(Loaded incoming) {
  check_names(incoming);
  decltype(plugins_) added;
  for (const auto& plugin : incoming.contents.plugins) {
    added.emplace(plugin.name, Plugin{plugin, declared_parameters(plugin, {incoming.library->path.string()}),
                                      incoming.library});
  }
  plugins_.merge(added);
  for (const std::string& name : claimed_names(incoming.contents)) owners_.emplace(name, incoming.library);
  libraries_.push_back(std::move(incoming));
}

const Plugin* Registry::find(std::string_view name) const {
  const auto found = plugins_.find(name);
  return found == plugins_.end() ? nullptr : &found->second;
}

const Plugin& Registry::at(std::string_view name) const {
  if (const Plugin* plugin = find(name)) return *plugin;
  std::vector<std::string> names;
  names.reserve(plugins_.size());
  for (const auto& entry : plugins_) names.push_back(entry.first);
  const std::string guess = suggestion(name, names);
  throw InputError(
      {}, fmt::format("there is no plugin called '{}'", name),
      guess + (guess.empty() ? "" : " ") + "`cleave plugins` lists them all, and --plugin-dir loads more");
}

std::vector<Registry::Assigned> Registry::defaults(Default::For job) const {
  std::vector<Assigned> found;
  for (const Loaded& loaded : libraries_) {
    for (const Registrar::Plugin& plugin : loaded.contents.plugins) {
      for (const Default& claim : plugin.capabilities.defaults) {
        if (claim.job == job) found.push_back({&at(plugin.name), claim.values});
      }
    }
    if (!found.empty()) return found;
  }
  throw InputError({program_path().string()}, "some of its built-in plugins are missing",
                   "install or build cleave again");
}

std::vector<const Plugin*> Registry::plugins() const {
  std::vector<const Plugin*> all;
  all.reserve(plugins_.size());
  for (const auto& entry : plugins_) all.push_back(&entry.second);
  std::stable_sort(all.begin(), all.end(),
                   [](const Plugin* a, const Plugin* b) { return a->kind() < b->kind(); });
  return all;
}

}  // namespace cleave
