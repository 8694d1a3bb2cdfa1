#include "store/runs.hpp"

namespace cleave::store {

void set_current_plan(Connection& database, const std::string& experiment, Id plan,
                      const std::string& config_file) {
  database.query("REPLACE INTO experiments VALUES (?, ?, ?)", experiment, plan, config_file).run();
}

std::vector<CurrentPlan> current_plans(Connection& database) {
  std::vector<CurrentPlan> plans;
  if (!database.has_schema()) return plans;
  Query rows = database.query(
      "SELECT name, plan, digest, config_file FROM experiments LEFT JOIN plans ON id = plan "
      "ORDER BY experiments.rowid");
  while (rows.next()) {
    CurrentPlan& plan = plans.emplace_back();
    rows.read(plan.experiment, plan.id, plan.digest, plan.config_file);
  }
  return plans;
}

Id store_run(Connection& database, const RunRecord& run, Id plan) {
  database
      .query(
          "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uid) DO "
          "UPDATE "
          "SET (seconds, state, computed, failed) = (?4, ?5, ?6, ?7) WHERE ?4 >= seconds",
          run.uid, plan, run.started, run.seconds, run.state, run.computed, run.failed, run.reused, run.shard,
          run.threads, run.ranks, run.host, run.version, run.libraries, run.blas_kernel)
      .run();
  Query row = database.query("SELECT id FROM runs WHERE uid = ?", run.uid);
  row.next();
  return row.integer();
}

std::vector<StoredRun> read_runs(Connection& database) {
  std::vector<StoredRun> runs;
  Query rows = database.query(
      "SELECT runs.*, experiment, config_path FROM runs JOIN plans ON plans.id = plan ORDER BY started, "
      "runs.id");
  while (rows.next()) {
    auto& [id, plan, run] = runs.emplace_back();
    rows.read(id, run.uid, plan, run.started, run.seconds, run.state, run.computed, run.failed, run.reused,
              run.shard, run.threads, run.ranks, run.host, run.version, run.libraries, run.blas_kernel,
              run.experiment, run.config_path);
  }
  return runs;
}

}  // namespace cleave::store
