#include "authoring/scaffold.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <fstream>
#include <map>

namespace cleave {
namespace {

const std::map<std::string, std::string_view>& templates() {
  static const std::map<std::string, std::string_view> files{
#include "templates.inc"
  };
  return files;
}

// The templates call the plugin my_plugin.
std::string renamed(std::string_view text, const std::string& name) {
  constexpr std::string_view placeholder = "my_plugin";
  std::string result;
  for (std::size_t at = text.find(placeholder); at != std::string_view::npos; at = text.find(placeholder)) {
    result.append(text.substr(0, at)).append(name);
    text.remove_prefix(at + placeholder.size());
  }
  return result.append(text);
}

void check_new_name(const std::string& name, const Registry& registry) {
  if (!is_plugin_name(name))
    throw InputError({}, fmt::format("'{}' cannot name a plugin", name), plugin_name_rule);
  if (const Plugin* taken = registry.find(name)) {
    throw InputError({},
                     fmt::format("the name '{}' is already taken by {}", name, taken->library->path.string()),
                     fmt::format("choose another, such as my_{}", name));
  }
  // CMake's own targets, and the keys that stand beside a dataset plugin's name in a config.
  for (const char* reserved : {"all", "clean", "help", "install", "package", "test", "path", "validation"}) {
    if (name != reserved) continue;
    throw InputError({}, fmt::format("the name '{}' is reserved", name),
                     fmt::format("choose another, such as my_{}", name));
  }
}

}  // namespace

std::vector<std::filesystem::path> scaffold_plugin(const std::string& name, const std::string& kind,
                                                   const Registry& registry) {
  check_new_name(name, registry);
  const bool is_compiled = templates().contains(kind + ".cpp");
  if (!is_compiled && !templates().contains(kind + ".py")) {
    throw InputError({}, fmt::format("there is no kind of plugin called '{}'", kind),
                     "use classifier, wrapper, dataset, metric, split or python");
  }
  const std::string ending = is_compiled ? ".cpp" : ".py";
  std::map<std::string, std::string> sources{{name + ending, kind + ending},
                                             {name + ".yaml", kind + ".yaml"}};
  if (is_compiled) sources.emplace("CMakeLists.txt", "project.cmake");
  if (templates().contains(kind + ".example")) sources.emplace("example." + name, kind + ".example");

  const std::filesystem::path folder = name;
  std::error_code error;
  if (!std::filesystem::create_directory(folder, error)) {
    throw InputError({name},
                     error ? "cannot be made: " + error.message() : "already exists, and was left alone",
                     "choose another name, or another working folder");
  }
  std::vector<std::filesystem::path> files;
  for (const auto& source : sources) {
    std::ofstream stream(files.emplace_back(folder / source.first));
    if ((stream << renamed(templates().at(source.second), name)).flush()) continue;
    std::filesystem::remove_all(folder, error);
    throw InputError({files.back().string()}, "could not be written", "check that the disk has room");
  }
  return files;
}

}  // namespace cleave
