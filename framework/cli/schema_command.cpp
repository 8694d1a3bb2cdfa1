#include "authoring/schema.hpp"
#include "cli/command.hpp"
#include "output/json.hpp"

#include <iostream>

namespace cleave {
namespace {

class SchemaCommand : public Command {
 public:
  void declare(Arguments& arguments) override { arguments.plugin_folders(&plugin_folders_); }

  ExitStatus run() override {
    std::cout << json_text(config_schema(Registry::standard(plugin_folders_))) << '\n';
    return ExitStatus::done;
  }

 private:
  std::vector<std::filesystem::path> plugin_folders_;
};

const bool has_schema = add_command<SchemaCommand>("schema", "Prints a JSON Schema of configs, for editors");

}  // namespace
}  // namespace cleave
