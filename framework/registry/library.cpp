#include "registry/library.hpp"

#include "registry/registry.hpp"

#include <cleave/entry.hpp>
#include <cleave/errors.hpp>

#include <fmt/core.h>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include <string_view>

namespace cleave {
namespace {

constexpr const char* entry_symbol = "cleave_plugin_entry";
constexpr std::string_view rebuild_remedy =
    "rebuild it against this cleave, with find_package(cleave) and cleave_add_plugin";

// Unloading would leave a plugin's exceptions, deleters and objects dangling, so no handle is ever closed.
const boost::dll::shared_library& load_for_good(const std::filesystem::path& file) {
  static std::mutex mutex;
  static auto& handles = *new std::map<std::filesystem::path, boost::dll::shared_library>;
  const std::scoped_lock lock(mutex);
  // Binding every symbol at once finds those that a user's library lacks, but costs every run a millisecond.
  const auto binding = is_built_in(file) ? boost::dll::load_mode::rtld_lazy : boost::dll::load_mode::rtld_now;
  try {
    return handles.try_emplace(file, file, binding).first->second;
  } catch (const std::system_error& error) {
    std::string_view reason = error.what();
    // Boost wraps the loader's own words, which are the useful part, in "... (dlerror: WORDS): ...".
    constexpr std::string_view opening = "(dlerror: ";
    if (const std::size_t at = reason.find(opening); at != std::string_view::npos) {
      reason = reason.substr(0, reason.rfind(')')).substr(at + opening.size());
    }
    throw InputError({file.string()}, fmt::format("cannot be loaded as a library: {}", reason),
                     fmt::format("check that it is a plugin's .so file; if it is, {}", rebuild_remedy));
  }
}

void check_abi(const PluginEntry& entry, const Location& where) {
  if (entry.abi_version != CLEAVE_ABI_VERSION) {
    throw InputError(where,
                     fmt::format("was built for plugin ABI version {}, but this cleave has version {}",
                                 entry.abi_version, CLEAVE_ABI_VERSION),
                     rebuild_remedy);
  }
  if (std::string_view(entry.fingerprint) != CLEAVE_ABI_FINGERPRINT) {
    throw InputError(where,
                     fmt::format("was built with other libraries or settings than this cleave\n"
                                 "  the plugin: {}\n  cleave:     {}",
                                 entry.fingerprint, CLEAVE_ABI_FINGERPRINT),
                     rebuild_remedy);
  }
}

}  // namespace

std::filesystem::path program_path() { return boost::dll::program_location(); }

const std::filesystem::path& module_folder() {
  static const std::filesystem::path folder = program_path().parent_path().parent_path() / "lib" / "cleave";
  return folder;
}

bool is_built_in(const std::filesystem::path& canonical_library) {
  return canonical_library.parent_path() == module_folder() / "plugins";
}

Registrar open_library(const std::filesystem::path& file) {
  const Location where{file.string()};
  const boost::dll::shared_library& library = load_for_good(file);
  if (!library.has(entry_symbol)) {
    throw InputError(where, fmt::format("is not a cleave plugin: it has no entry point {}", entry_symbol),
                     "one of a plugin's sources must have CLEAVE_PLUGIN(registry) { ... }");
  }
  const PluginEntry& entry = *library.get<const PluginEntry*()>(entry_symbol)();
  check_abi(entry, where);
  Registrar contents;
  try {
    entry.describe(contents);
  } catch (const std::exception& error) {
    throw InputError(where, fmt::format("failed while registering its plugins: {}", error.what()));
  }
  return contents;
}

}  // namespace cleave
