#include "authoring/catalogue.hpp"
#include "cli/command.hpp"

#include <iostream>

namespace cleave {
namespace {

class PluginsCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.optional("NAME", &name_, "Describe this plugin or validation scheme");
    arguments.optional("--reference", &reference_, "Print every parameter as one Markdown page");
    arguments.format(&format_);
    arguments.plugin_folders(&plugin_folders_);
  }

  ExitStatus run() override {
    const Registry registry = Registry::standard(plugin_folders_);
    if (!name_.empty()) {
      print_parameters(std::cout, name_, registry, reference_ ? TableFormat::markdown : format_);
    } else if (reference_) {
      print_reference(std::cout, registry);
    } else {
      print_catalogue(std::cout, registry, format_);
    }
    return ExitStatus::done;
  }

 private:
  std::string name_;
  bool reference_ = false;
  TableFormat format_ = TableFormat::table;
  std::vector<std::filesystem::path> plugin_folders_;
};

const bool has_plugins =
    add_command<PluginsCommand>("plugins", "Lists the plugins, or one plugin's parameters");

}  // namespace
}  // namespace cleave
