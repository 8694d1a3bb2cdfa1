#include "cli/command.hpp"
#include "runner/run.hpp"

namespace cleave {
namespace {

class RunCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("CONFIG", &options_.config, "The experiment, in YAML");
    arguments.database(&options_.database);
    arguments.optional("--threads", &options_.threads,
                       "Threads to compute with; by default, one for each core");
    arguments.optional("--no-reuse", &options_.no_reuse, "Compute every fit from its rows, sharing nothing");
    arguments.optional("--dry-run", &options_.dry_run, "Check everything, and show the fits and the memory");
    arguments.optional("--shard", &options_.shard, "I/N: compute only the I-th of N parts, counted from 1");
    arguments.format(&options_.format);
    arguments.plugin_folders(&options_.plugin_folders);
  }

  ExitStatus run() override {
    const RunOutcome outcome = run_experiment(options_);
    if (outcome == RunOutcome::interrupted) return ExitStatus::interrupted;
    return outcome == RunOutcome::some_failed ? ExitStatus::some_failed : ExitStatus::done;
  }

  bool computes_here() const override { return false; }

 private:
  RunOptions options_;
};

const bool has_run = add_command<RunCommand>("run", "Runs what is missing, then prints the leaderboard");

}  // namespace
}  // namespace cleave
