#include "cli/command.hpp"
#include "modelling/commands.hpp"

#include <iostream>

namespace cleave {
namespace {

class FitCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("CONFIG", &config_, "The experiment's YAML file");
    arguments.optional("--dataset", &request_.dataset, "The dataset's name, unless the config has only one");
    arguments.optional("--method", &request_.method, "The method's name, unless the config has only one");
    arguments.required("-o,--output", &request_.output, "The model's JSON file");
    arguments.optional("--trace", &request_.trace, "A CSV file for each step of an iterative method");
    arguments.plugin_folders(&folders_);
  }

  ExitStatus run() override {
    Registry registry = Registry::standard(folders_);
    try {
      fit_and_save(read_experiment(config_, registry), registry, request_, std::cerr);
    } catch (const FitFailed& failure) {
      std::cerr << failure.what() << '\n';
      return ExitStatus::some_failed;
    }
    return ExitStatus::done;
  }

 private:
  std::filesystem::path config_;
  FitRequest request_;
  std::vector<std::filesystem::path> folders_;
};

const bool has_fit =
    add_command<FitCommand>("fit", "Tunes and fits one method on all rows, and saves the model");

}  // namespace
}  // namespace cleave
