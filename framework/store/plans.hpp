#pragma once

#include "engine/plan.hpp"
#include "store/connection.hpp"

#include <optional>
#include <string>
#include <vector>

namespace cleave::store {

// The tables that say what was asked for, and by which runs.

// Stores the plan unless it is there already.
Id store_plan(Connection& database, const Plan& plan);
// Without its memory estimates, which belong to a machine.
Plan read_plan(Connection& database, Id id);

void set_current_plan(Connection& database, const std::string& experiment, Id plan);

struct CurrentPlan {
  std::string experiment;
  Id id = 0;
  std::string digest;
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
