#pragma once

#include <cleave/hash.hpp>
#include <cleave/registrar.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

// In the order of Registrar::Plugin::factory's alternatives.
enum class PluginKind { classifier, wrapper, dataset, metric, split };

std::string_view kind_name(PluginKind kind);

bool is_plugin_name(std::string_view name);
inline constexpr std::string_view plugin_name_rule =
    "a name starts with a letter, and has only letters, digits, '_' and '-'";

// The running executable, with symbolic links resolved.
std::filesystem::path program_path();
// Where the libraries that ship with it lie.
const std::filesystem::path& module_folder();
bool is_built_in(const std::filesystem::path& canonical_library);

struct PluginLibrary {
  explicit PluginLibrary(std::filesystem::path file) : path(std::move(file)) {}

  std::filesystem::path path;  // canonical
  Hash hash() const;           // of the file, read on first use

 private:
  mutable std::once_flag hashed_;
  mutable Hash hash_;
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

  // Loads one library, and gives its plugins even if it was loaded before. Throws InputError.
  std::vector<const Plugin*> load_library(const std::filesystem::path& file);

  const Plugin* find(std::string_view name) const;
  const Plugin& at(std::string_view name) const;  // throws InputError, with a suggestion
  std::vector<const Plugin*> plugins() const;     // by kind, then name
  Loader loader() const;                          // for the models that these plugins save

  // The plugins that the first library to claim a job gives it to, in its order. Throws InputError for none.
  struct Assigned {
    const Plugin* plugin;
    Value::Map values;
  };
  std::vector<Assigned> defaults(Default::For job) const;

 private:
  struct Loaded {
    std::shared_ptr<const PluginLibrary> library;
    Registrar contents;
  };

  bool holds(const PluginLibrary& library, const Registrar& contents) const;
  void check_names(const Loaded& incoming) const;
  void add(Loaded incoming);

  std::vector<Loaded> libraries_;
  std::map<std::string, Plugin, std::less<>> plugins_;
  std::map<std::string, std::shared_ptr<const PluginLibrary>> owners_;  // of each name and saved type
};

}  // namespace cleave
