#include "cli/command.hpp"
#include "output/text.hpp"
#include "runner/metric_pool.hpp"
#include "store/merge.hpp"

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
    const std::size_t added = merge_databases(sources_, target_, runner::metric_pool(registry));
    fmt::print(stderr, "{}: added {}\n", target_.string(), counted(added, "result"));
    return ExitStatus::done;
  }

 private:
  std::vector<std::filesystem::path> sources_;
  std::filesystem::path target_;
  std::vector<std::filesystem::path> plugin_folders_;
};

const bool has_merge = add_command<MergeCommand>("merge", "Unites databases, such as those of shards");

}  // namespace
}  // namespace cleave
