#include "cli/command.hpp"
#include "cli/inspection_output.hpp"
#include "config/experiment.hpp"

#include <iostream>

namespace cleave {
namespace {

class InspectCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("FILE", &file_, "A data file, or a folder of images");
    arguments.optional("--set", &settings_,
                       "KEY=VALUE for a parameter of the dataset, in YAML; format=NAME picks the plugin");
    arguments.format(&format_);
    arguments.plugin_folders(&plugin_folders_);
  }

  ExitStatus run() override {
    const Registry registry = Registry::standard(plugin_folders_);
    const Component source = dataset_for_file(file_, settings_, registry);
    const std::vector<Inspection> all = inspect_datasets(*source.create<Dataset>(), file_opener(registry));
    print_inspections(std::cout, all, file_.string(), source.plugin->name, format_);
    return ExitStatus::done;
  }

 private:
  std::filesystem::path file_;
  std::vector<std::string> settings_;
  TableFormat format_ = TableFormat::table;
  std::vector<std::filesystem::path> plugin_folders_;
};

const bool has_inspect = add_command<InspectCommand>("inspect", "Shows how a data file is read");

}  // namespace
}  // namespace cleave
