#pragma once

#include "store/connection.hpp"

#include <string>
#include <vector>

namespace cleave::store {

// The tables that say which plan each experiment has now, and which runs there were.

void set_current_plan(Connection& database, const std::string& experiment, Id plan,
                      const std::string& config_file);

struct CurrentPlan {
  std::string experiment;
  Id id = 0;
  std::string digest;
  std::string config_file;
};
// The experiment that was run last comes last.
std::vector<CurrentPlan> current_plans(Connection& database);

// Stores a run, or its later progress.
Id store_run(Connection& database, const RunRecord& run, Id plan);

struct StoredRun {
  Id id = 0;
  Id plan = 0;
  RunRecord record;
};
// Oldest first.
std::vector<StoredRun> read_runs(Connection& database);

}  // namespace cleave::store
