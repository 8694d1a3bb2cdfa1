#include "cli/model_arguments.hpp"

#include <iostream>

namespace cleave {
namespace {

class PlotCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    declare_model_and_rows(arguments, files_);
    arguments.required("-o,--output", &output_, "The figure: a .svg or .pdf file");
    arguments.plugin_folders(&folders_);
  }

  ExitStatus run() override {
    save_model_plot(files_, Registry::standard(folders_), output_, std::cerr);
    return ExitStatus::done;
  }

 private:
  ModelAndRows files_;
  std::filesystem::path output_;
  std::vector<std::filesystem::path> folders_;
};

const bool has_plot =
    add_command<PlotCommand>("plot", "Draws a file's rows and a saved model's decision regions");

}  // namespace
}  // namespace cleave
