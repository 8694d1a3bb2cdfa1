#include "analysis/export.hpp"
#include "cli/command.hpp"
#include "output/text.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <iostream>

namespace cleave {
namespace {

class ExportCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("WHAT", &what_, "predictions or metrics");
    arguments.database(&database_);
    arguments.optional("--experiment", &experiment_, "Only this experiment; by default, all");
  }

  bool computes_here() const override { return false; }

  ExitStatus run() override {
    if (what_ != "predictions" && what_ != "metrics") {
      throw InputError({"cleave export"}, fmt::format("cannot export '{}'", what_),
                       "choose predictions or metrics");
    }
    const Reader reader(database_);
    std::vector<Plan> plans;
    for (const std::string& name : experiment_.empty() ? reader.experiments() : std::vector{experiment_}) {
      plans.push_back(reader.plan(name));
    }
    const std::size_t left_out =
        (what_ == "metrics" ? export_metrics : export_predictions)(std::cout, reader, plans);
    if (left_out > 0)
      fmt::print(stderr, "left out {} that failed or have not run\n", counted(left_out, "fold"));
    return ExitStatus::done;
  }

 private:
  std::string what_;
  std::filesystem::path database_;
  std::string experiment_;
};

const bool has_export = add_command<ExportCommand>("export", "Writes predictions or metrics as CSV");

}  // namespace
}  // namespace cleave
