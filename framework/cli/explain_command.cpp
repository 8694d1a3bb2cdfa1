#include "cli/command.hpp"
#include "modelling/commands.hpp"

#include <iostream>

namespace cleave {
namespace {

class ExplainCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("MODEL", &model_, "A file that `cleave fit` saved");
    arguments.format(&format_);
    arguments.plugin_folders(&folders_);
  }

  ExitStatus run() override {
    print_explanation(model_, Registry::standard(folders_), format_, std::cout);
    return ExitStatus::done;
  }

 private:
  std::filesystem::path model_;
  TableFormat format_ = TableFormat::table;
  std::vector<std::filesystem::path> folders_;
};

const bool has_explain =
    add_command<ExplainCommand>("explain", "Shows a saved model's functions in your own columns and units");

}  // namespace
}  // namespace cleave
