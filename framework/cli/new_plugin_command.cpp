#include "authoring/scaffold.hpp"
#include "cli/command.hpp"

#include <fmt/core.h>

#include <iostream>

namespace cleave {
namespace {

// Single quotes keep everything as it is, except a single quote.
std::string for_the_shell(const std::string& word) {
  if (word.find_first_of(" \t\n\"'`$&|;<>()[]{}*?!#~\\") == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

class NewPluginCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("NAME", &name_, "What configs will call the plugin, and the new folder's name");
    arguments.optional("--kind", &kind_,
                       "classifier, wrapper, dataset, metric, split or python (default: classifier)");
  }

  ExitStatus run() override {
    for (const auto& file : scaffold_plugin(name_, kind_, Registry::standard()))
      std::cout << file.string() << '\n';
    if (kind_ == "python") {
      std::cerr << fmt::format("\nRun it:\n  cleave run {0}/{0}.yaml\n", name_);
      return ExitStatus::done;
    }
    std::cerr << fmt::format(
        "\nBuild, check and run it:\n"
        "  cd {0}\n"
        "  cmake -B build -DCMAKE_PREFIX_PATH={1}\n"
        "  cmake --build build\n"
        "  cleave check-plugin build/{0}.so{2}\n"
        "  cleave run {0}.yaml\n",
        name_, for_the_shell(program_path().parent_path().parent_path()),
        kind_ == "dataset" ? " --set path=example." + name_ : "");
    return ExitStatus::done;
  }

 private:
  std::string name_;
  std::string kind_ = "classifier";
};

const bool has_new_plugin =
    add_command<NewPluginCommand>("new-plugin", "Starts a plugin as a small working project");

}  // namespace
}  // namespace cleave
