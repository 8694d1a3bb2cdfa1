#include "cli/command.hpp"
#include "output/text.hpp"
#include "runner/stored_metrics.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"

#include <fmt/core.h>

namespace cleave {
namespace {

class MergeCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("DB", &sources_, "The databases to add to that of --db");
    arguments.database(&target_);
    arguments.plugin_folders(&plugin_folders_);
  }

  ExitStatus run() override {
    const Registry registry = Registry::standard(plugin_folders_);
    const std::size_t added = merge_databases(sources_, target_, runner::StoredMetrics(registry).pool());
    fmt::print(stderr, "{}: added {}\n", target_.string(), counted(added, "result"));
    note_mixed_kernels();
    return ExitStatus::done;
  }

  bool computes_here() const override { return false; }

 private:
  void note_mixed_kernels() const {
    const Reader reader(target_);
    for (const std::string& experiment : reader.experiments()) {
      const std::vector<std::string> kernels = reader.blas_kernels(experiment);
      if (kernels.size() < 2) continue;
      fmt::print(stderr,
                 "{}: its results come from different BLAS kernels ({}), which round differently\n"
                 "  for the results of a single run, give every shard the same OPENBLAS_CORETYPE\n",
                 visible(experiment), visible(listed(kernels)));
    }
  }

  std::vector<std::filesystem::path> sources_;
  std::filesystem::path target_;
  std::vector<std::filesystem::path> plugin_folders_;
};

const bool has_merge = add_command<MergeCommand>("merge", "Unites databases, such as those of shards");

}  // namespace
}  // namespace cleave
