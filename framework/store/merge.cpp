#include "store/merge.hpp"

#include "store/inserter.hpp"
#include "store/plans.hpp"
#include "store/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cleave {
namespace store {
namespace {

// The latest plan of each experiment met so far.
class PlanAgreement {
 public:
  void check(Connection& database) {
    for (const CurrentPlan& plan : current_plans(database)) {
      const Seen& first =
          seen_.try_emplace(plan.experiment, Seen{plan.digest, database.path()}).first->second;
      if (first.digest == plan.digest) continue;
      throw InputError(
          {database.path().string()},
          fmt::format(
              "the experiment '{}' has another plan than in {}: the config, the data or the binaries differ",
              plan.experiment, first.file.string()),
          "nothing was merged. Run the same experiment into both, or give one another `name` and run it "
          "again, "
          "which computes nothing anew");
    }
  }

 private:
  struct Seen {
    std::string digest;
    std::filesystem::path file;
  };
  std::map<std::string, Seen> seen_;
};

// Copies one database into another. Both are within a transaction.
class Copier {
 public:
  Copier(Connection& source, Connection& target) : source_(source), target_(target), diagnostics_(source) {}

  std::size_t copy(const Pool& pool) {
    std::map<Id, Id> plans;
    for (const StoredRun& run : read_runs(source_)) {
      if (!plans.contains(run.plan)) plans[run.plan] = store_plan(target_, read_plan(source_, run.plan));
      runs_[run.id] = store_run(target_, run.record, plans[run.plan]);
    }
    for (const CurrentPlan& current : current_plans(source_)) {
      if (!plans.contains(current.id)) throw_damaged();
      set_current_plan(target_, current.experiment, plans[current.id], current.config_file);
    }
    for (const auto& ids : plans) copy_results(read_plan(source_, ids.first), pool);
    return added_;
  }

 private:
  void copy_results(const Plan& plan, const Pool& pool) {
    Inserter inserter(target_, plan);
    inserter.touch_all();
    for (std::size_t dataset = 0; dataset < plan.datasets.size(); ++dataset) {
      for (std::size_t method = 0; method < plan.methods.size(); ++method) {
        copy_series({plan, dataset, method}, inserter);
        copy_repeats(plan.datasets[dataset].series[method].key);
      }
    }
    inserter.settle(pool);
  }

  void copy_series(const SeriesRef& series, Inserter& inserter) {
    const std::vector<bool> known = final_results(target_, series);
    const Id id = find_series(source_, series.series().key);
    scan_results(source_, series, "NULL", [&](std::size_t batch, Result::Status status, Query&) {
      if (known[batch]) return;
      auto [result, run] =
          read_result(source_, id, series.data(), series.data().batches[batch], diagnostics_);
      if (!runs_.contains(run)) throw_damaged();
      inserter.insert(series.dataset, series.method, batch, std::move(result), runs_[run]);
      if (!is_failure(status)) ++added_;
    });
  }

  // So that only repeats that are split between the databases need their metrics' plugins.
  void copy_repeats(const Hash& key) {
    const Id series = find_series(target_, key);
    Query rows = source_.query("SELECT repeat, pooled, confusion FROM repeats WHERE series = ?",
                               find_series(source_, key));
    while (rows.next()) {
      Id repeat = 0;
      std::string pooled;
      std::string confusion;
      rows.read(repeat, pooled, confusion);
      target_.query("INSERT OR IGNORE INTO repeats VALUES (?, ?, ?, ?)", series, repeat, pooled, confusion)
          .run();
    }
  }

  Connection& source_;
  Connection& target_;
  DiagnosticsReader diagnostics_;
  std::map<Id, Id> runs_;
  std::size_t added_ = 0;
};

}  // namespace
}  // namespace store

std::size_t merge_databases(const std::vector<std::filesystem::path>& sources,
                            const std::filesystem::path& target, const Pool& pool) {
  using store::Access;
  namespace fs = std::filesystem;
  store::PlanAgreement agreement;
  for (const fs::path& path : sources) {
    store::Connection source(path, Access::read);
    source.transact(Access::read, [&] { agreement.check(source); });
  }
  std::size_t added = 0;
  store::Connection merged(target, Access::write);
  merged.transact(Access::write, [&] {
    agreement.check(merged);
    for (const fs::path& path : sources) {
      if (fs::equivalent(path, target)) continue;
      store::Connection source(path, Access::read);
      if (!source.has_schema()) continue;
      source.transact(Access::read, [&] {
        agreement.check(source);
        added += store::Copier(source, merged).copy(pool);
      });
    }
  });
  return added;
}

}  // namespace cleave
