#include "store/writer.hpp"

#include "store/inserter.hpp"
#include "store/naming.hpp"
#include "store/plans.hpp"
#include "store/runs.hpp"

namespace cleave {

const char* sqlite_version() { return SQLite::getLibVersion(); }

Writer::Writer(std::filesystem::path path, Patience patience)
    : path_(std::move(path)), patience_(std::move(patience)) {
  store::check_writable(path_);
  if (std::filesystem::exists(path_)) {
    connection_ = std::make_unique<store::Connection>(path_, store::Access::write, patience_);
  }
}

Writer::~Writer() = default;

std::vector<bool> Writer::stored(const SeriesRef& series) {
  std::vector<bool> found(series.data().batches.size());
  if (connection_ && connection_->has_schema()) {
    connection_->transact(store::Access::read, [&] { found = store::final_results(*connection_, series); });
  }
  return found;
}

std::vector<std::int64_t> Writer::equal_fits(const SeriesRef& series) {
  std::vector<store::Id> found(series.data().batches.size());
  if (connection_ && connection_->has_schema()) {
    connection_->transact(store::Access::read, [&] { found = store::equal_fits(*connection_, series); });
  }
  return found;
}

StoredResult Writer::read(std::int64_t series, const PlannedDataset& dataset, const Batch& batch) {
  StoredResult stored;
  store::DiagnosticsReader diagnostics(*connection_);
  connection_->transact(store::Access::read, [&] {
    stored = store::read_result(*connection_, series, dataset, batch, diagnostics);
  });
  return stored;
}

void Writer::add(std::size_t dataset, std::size_t method, std::size_t batch, PackedResult result,
                 std::int64_t run) {
  pending_bytes_ += result.bytes();
  pending_.push_back({dataset, method, batch, std::move(result), run});
}

void Writer::commit(const Plan& plan, const RunRecord& run, const Pool& pool) {
  if (!connection_) connection_ = std::make_unique<store::Connection>(path_, store::Access::write, patience_);
  store::Connection& database = *connection_;
  store::Id plan_id = plan_id_;
  database.transact(store::Access::write, [&] {
    store::Inserter inserter(database, plan);
    if (plan_id == 0) {
      Plan named = plan;
      named.experiment = experiment_ = store::name_in(database, plan);
      plan_id = store::store_plan(database, named);
      store::set_current_plan(database, experiment_, plan_id, store::config_file(plan).string());
      inserter.touch_all();
    }
    const store::Id run_id = store::store_run(database, run, plan_id);
    for (const Pending& next : pending_)
      inserter.insert(next.dataset, next.method, next.batch, next.result, next.run != 0 ? next.run : run_id);
    inserter.settle(pool);
  });
  plan_id_ = plan_id;
  pending_.clear();
  pending_bytes_ = 0;
}

}  // namespace cleave
