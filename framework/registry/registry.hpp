#pragma once

#include <cleave/hash.hpp>
#include <cleave/registrar.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

// In the order of Registrar::Plugin::factory's alternatives.
enum class PluginKind { classifier, wrapper, dataset, metric };

struct PluginLibrary {
  std::filesystem::path path;
  Hash hash() const;  // of the file, read on first use
};

struct Plugin : Registrar::Plugin {
  std::vector<Parameter> parameters;
  std::shared_ptr<const PluginLibrary> library;

  PluginKind kind() const { return static_cast<PluginKind>(factory.index()); }

  // `values` must have been validated against `parameters`; those left out take their defaults.
  template <class Kind>
  std::unique_ptr<Kind> create(Value::Map values = {}) const {
    Parameters reader(std::move(values));
    return std::get<Factory<Kind>>(factory)(reader);
  }
};

// The plugins of every library loaded so far. Libraries are never unloaded, and a Plugin never moves.
class Registry {
 public:
  // Loads the libraries beside the program, in `more` and in CLEAVE_PLUGIN_PATH.
  static Registry standard(const std::vector<std::filesystem::path>& more = {});

  // Loads a library, or all those in a folder. Throws InputError.
  void load(const std::filesystem::path& path);

  const Plugin* find(std::string_view name) const;
  const Plugin& at(std::string_view name) const;  // throws InputError, with a suggestion
  std::vector<const Plugin*> plugins() const;     // by kind, then name
  Loader loader() const;                          // for the models that these plugins save
};

}  // namespace cleave
