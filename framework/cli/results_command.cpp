#include "analysis/results.hpp"
#include "cli/command.hpp"
#include "cli/selection_options.hpp"

#include <cleave/errors.hpp>

#include <iostream>

namespace cleave {
namespace {

class ResultsCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    options_.declare(arguments);
    arguments.optional("--only", &only_, "Print only the leaderboards, the overview or the runs");
    arguments.optional("--intervals", &intervals_, "Give the ranking metric's 95% intervals");
    arguments.format(&format_);
  }

  bool computes_here() const override { return false; }

  ExitStatus run() override {
    const auto wanted = [this](const char* part) { return only_.empty() || only_ == part; };
    const Registry registry = intervals_ ? Registry::standard(options_.plugin_folders) : Registry();
    const ResultParts parts{wanted("leaderboards"), wanted("overview"), wanted("runs"),
                            intervals_ ? &registry : nullptr};
    if (!parts.leaderboards && !parts.overview && !parts.runs) {
      throw InputError("--only takes leaderboards, overview or runs, not '" + only_ + "'");
    }
    print_results(std::cout, Reader(options_.database), options_.selection, parts, format_);
    return ExitStatus::done;
  }

 private:
  SelectionOptions options_;
  std::string only_;
  bool intervals_ = false;
  TableFormat format_ = TableFormat::table;
};

const bool has_results = add_command<ResultsCommand>("results", "Prints the leaderboards and the past runs");

}  // namespace
}  // namespace cleave
