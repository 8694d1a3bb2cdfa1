#include "store/naming.hpp"

#include "store/plans.hpp"
#include "store/runs.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

namespace cleave::store {
namespace {

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

bool still_exists(const CurrentPlan& holder) {
  std::error_code hidden;
  return std::filesystem::is_regular_file(holder.config_file, hidden);
}

// Equal text is not enough: its paths may lead to other data from another folder.
bool is_moved_or_copied(Connection& database, const CurrentPlan& holder, const Plan& plan) {
  const Plan held = read_plan(database, holder.id);
  if (!still_exists(holder)) return held.config_text == plan.config_text;
  std::ifstream file(holder.config_file, std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(file), {}) == plan.config_text &&
         std::equal(held.datasets.begin(), held.datasets.end(), plan.datasets.begin(), plan.datasets.end(),
                    [](const PlannedDataset& a, const PlannedDataset& b) { return a.data == b.data; });
}

}  // namespace

std::filesystem::path config_file(const Plan& plan) {
  return (std::filesystem::current_path() / plan.config_path).lexically_normal();
}

std::string name_in(Connection& database, const Plan& plan) {
  if (!plan.named_after_file) return plan.experiment;
  const std::filesystem::path file = config_file(plan);
  std::vector<CurrentPlan> holders = current_plans(database);
  std::erase_if(holders, [&plan](const CurrentPlan& holder) {
    return !('/' + holder.experiment).ends_with('/' + plan.experiment);
  });
  for (const CurrentPlan& holder : holders) {
    if (is_same_file(holder.config_file, file)) return holder.experiment;
  }
  for (const CurrentPlan& holder : holders) {
    if (is_moved_or_copied(database, holder, plan)) return holder.experiment;
  }
  const auto is_taken = [&holders](const std::string& name) {
    return std::any_of(holders.begin(), holders.end(), [&name](const CurrentPlan& holder) {
      return holder.experiment == name && still_exists(holder);
    });
  };
  std::filesystem::path name = plan.experiment;
  for (auto folder = file.parent_path(); is_taken(name.string()); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return file.string();
    name = folder.filename() / name;
  }
  return name.string();
}

}  // namespace cleave::store
