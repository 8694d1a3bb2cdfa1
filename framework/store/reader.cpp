#include "store/reader.hpp"

#include "store/diagnostic_list.hpp"
#include "store/encoding.hpp"
#include "store/fold_details.hpp"
#include "store/plans.hpp"
#include "store/results.hpp"
#include "store/runs.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace cleave {
namespace {

using store::Access;
using store::Query;

// Gathers results that went wrong by their reason.
class ProblemList {
 public:
  void add(Result::Status status, std::string_view message, const Batch& batch) {
    const auto [place, is_new] = places_.try_emplace({status, std::string(message)}, problems_.size());
    if (is_new) problems_.push_back({status, std::string(message)});
    Problem& problem = problems_[place->second];
    (batch.kind == Batch::Kind::folds ? problem.folds : problem.permutations) += batch.count;
  }
  std::vector<Problem> take() { return std::move(problems_); }

 private:
  std::map<std::pair<Result::Status, std::string>, std::size_t> places_;
  std::vector<Problem> problems_;
};

std::vector<MetricSummary> read_metric_summaries(store::Connection& database, const SeriesRef& series) {
  std::vector<MetricSummary> metrics(series.plan.metrics.size());
  Query rows = database.query(
      "SELECT mean, sd, pooled FROM summaries WHERE series = ? AND repeats = ? ORDER BY metric",
      store::find_series(database, series.series().key), series.data().repeats);
  for (MetricSummary& metric : metrics) {
    if (!rows.next()) break;
    rows.read(metric.mean, metric.sd, metric.pooled);
  }
  return metrics;
}

// Calls `visit` for each batch of folds that is done.
void scan_done_folds(store::Connection& database, const SeriesRef& series, std::string_view columns,
                     const std::function<void(const Batch&, Query&)>& visit) {
  database.transact(Access::read, [&] {
    store::scan_results(database, series, columns, [&](std::size_t index, Result::Status status, Query& row) {
      const Batch& batch = series.data().batches[index];
      if (status == Result::Status::done && batch.kind == Batch::Kind::folds) visit(batch, row);
    });
  });
}

void read_values(Query& row, const Plan& plan, const Batch& batch, std::vector<double>& values) {
  values.clear();
  store::read_numbers(row.text(), values);
  if (values.size() != batch.count * plan.metrics.size()) store::throw_damaged();
}

}  // namespace

Reader::Reader(const std::filesystem::path& path)
    : connection_(std::make_unique<store::Connection>(path, Access::read)) {
  if (!connection_->has_schema()) {
    throw InputError({path.string()}, "holds no results yet", "`cleave run CONFIG` stores some");
  }
}

Reader::Reader(const std::filesystem::path& path, Plan own) : Reader(path) { own_ = std::move(own); }

Reader::~Reader() = default;

const std::filesystem::path& Reader::path() const { return connection_->path(); }

std::vector<std::string> Reader::experiments() const {
  std::vector<std::string> names;
  connection_->transact(Access::read, [&] {
    for (const store::CurrentPlan& plan : store::current_plans(*connection_))
      names.push_back(plan.experiment);
  });
  return names;
}

Plan Reader::plan(const std::string& experiment) const {
  if (own_ && own_->experiment == experiment) return *own_;
  std::optional<Plan> found;
  connection_->transact(Access::read, [&] {
    Query row = connection_->query("SELECT plan FROM experiments WHERE name = ?", experiment);
    if (row.next()) found = store::read_plan(*connection_, row.integer());
  });
  if (found) return std::move(*found);
  const std::vector<std::string> known = experiments();
  const std::string guess = suggestion(experiment, known);
  throw InputError({path().string()}, fmt::format("has no experiment '{}'", experiment),
                   fmt::format("{}{}it has: {}", guess, guess.empty() ? "" : " ", fmt::join(known, ", ")));
}

std::vector<RunRecord> Reader::runs() const {
  std::vector<RunRecord> runs;
  connection_->transact(Access::read, [&] {
    for (store::StoredRun& run : store::read_runs(*connection_)) runs.push_back(std::move(run.record));
  });
  return runs;
}

std::vector<std::string> Reader::blas_kernels(const std::string& experiment) const {
  std::vector<std::string> kernels;
  connection_->transact(Access::read, [&] {
    Query rows = connection_->query(
        "SELECT DISTINCT blas_kernel FROM runs "
        "WHERE id IN (SELECT run FROM current_results WHERE experiment = ?) ORDER BY 1",
        experiment);
    while (rows.next()) rows.read(kernels.emplace_back());
  });
  return kernels;
}

SeriesSummary Reader::summary(const SeriesRef& series) const {
  const PlannedDataset& data = series.data();
  const std::size_t planned = std::size_t{data.repeats} * data.folds;
  SeriesSummary summary;
  if (!series.series().skipped.empty()) {
    summary.skipped = planned;
    summary.problems.push_back({Result::Status::skipped, series.series().skipped, planned});
    summary.metrics.resize(series.plan.metrics.size());
    return summary;
  }
  ProblemList problems;
  const auto count = [&](std::size_t index, Result::Status status, Query& row) {
    const Batch& batch = data.batches[index];
    const double fit_seconds = row.real();
    const double predict_seconds = row.real();
    if (status != Result::Status::done) problems.add(status, row.text(), batch);
    if (batch.kind != Batch::Kind::folds) return;
    if (status == Result::Status::done) {
      summary.done += batch.count;
      summary.fit_seconds += fit_seconds;
      summary.predict_seconds += predict_seconds;
    } else {
      (is_failure(status) ? summary.failed : summary.skipped) += batch.count;
    }
  };
  connection_->transact(Access::read, [&] {
    store::scan_results(*connection_, series, "fit_seconds, predict_seconds, message", count);
    summary.metrics = read_metric_summaries(*connection_, series);
  });
  summary.problems = problems.take();
  summary.missing = planned - summary.done - summary.failed - summary.skipped;
  // A rescued file can have kept the summary of results that it has lost.
  if (!summary.complete()) summary.metrics.assign(summary.metrics.size(), {});
  return summary;
}

std::vector<std::vector<double>> Reader::fold_values(const SeriesRef& series) const {
  const PlannedDataset& data = series.data();
  const std::size_t metrics = series.plan.metrics.size();
  std::vector<std::vector<double>> folds(metrics,
                                         std::vector(std::size_t{data.repeats} * data.folds, no_value));
  std::vector<double> values;
  scan_done_folds(*connection_, series, "measured", [&](const Batch& batch, Query& row) {
    read_values(row, series.plan, batch, values);
    const std::size_t first = std::size_t{batch.repeat - 1} * data.folds + batch.first - 1;
    for (std::size_t i = 0; i < values.size(); ++i) folds[i % metrics][first + i / metrics] = values[i];
  });
  return folds;
}

DiagnosticSummary Reader::diagnostics(const SeriesRef& series) const {
  store::DiagnosticList list(*connection_);
  scan_done_folds(*connection_, series, "diagnostics",
                  [&](const Batch&, Query& row) { list.add(row.text()); });
  return list.take();
}

std::vector<ConfusionCount> Reader::confusion(const SeriesRef& series) const {
  const auto classes = static_cast<double>(series.data().classes.size());
  std::map<std::pair<double, double>, double> sums;
  connection_->transact(Access::read, [&] {
    Query rows =
        connection_->query("SELECT confusion FROM repeats WHERE series = ? AND repeat <= ?",
                           store::find_series(*connection_, series.series().key), series.data().repeats);
    for (std::vector<double> triples; rows.next(); triples.clear()) {
      store::read_numbers(rows.text(), triples, 3);
      for (std::size_t i = 0; i < triples.size(); i += 3) {
        const double truth = triples[i];
        const double predicted = triples[i + 1];
        if (!(truth >= 0 && truth < classes && predicted >= no_class && predicted < classes &&
              triples[i + 2] > 0 && std::isfinite(triples[i + 2])))
          store::throw_damaged();
        sums[{truth, predicted}] += triples[i + 2];
      }
    }
  });
  std::vector<ConfusionCount> counts;
  counts.reserve(sums.size());
  for (const auto& [pair, sum] : sums) {
    counts.push_back({static_cast<ClassId>(pair.first), static_cast<ClassId>(pair.second), sum});
  }
  return counts;
}

std::vector<PermutationTest> Reader::permutation_tests(const SeriesRef& series) const {
  std::vector<PermutationTest> tests;
  if (series.plan.permutations == 0) return tests;
  connection_->transact(Access::read, [&] {
    for (const PlannedMetric& metric : series.plan.metrics) {
      Query row = connection_->query(
          "SELECT observed, p FROM planned_tests WHERE (digest, dataset, method, metric) = (?, ?, ?, ?)",
          series.plan.digest.hex(), series.data().name, series.plan.methods[series.method].name, metric.name);
      PermutationTest& test = tests.emplace_back();
      if (row.next()) row.read(test.observed, test.p);
    }
  });
  return tests;
}

std::optional<Predictions> Reader::predictions(const SeriesRef& series, std::uint32_t repeat) const {
  std::optional<Predictions> found;
  connection_->transact(Access::read, [&] {
    found = store::read_repeat(*connection_, store::find_series(*connection_, series.series().key), repeat,
                               series.data());
  });
  return found;
}

void Reader::for_each_result(const SeriesRef& series, With with,
                             const std::function<void(const Batch&, const Result&)>& visit) const {
  struct Found {
    Batch batch;
    store::Id predictions = 0;
    Result result{};
  };
  std::vector<Found> all;
  store::DiagnosticsReader diagnostics(*connection_);
  scan_done_folds(*connection_, series, "predictions, fit_seconds, predict_seconds, measured, diagnostics",
                  [&](const Batch& batch, Query& row) {
                    Found& found = all.emplace_back(Found{batch});
                    row.read(found.predictions, found.result.fit_seconds, found.result.predict_seconds);
                    read_values(row, series.plan, batch, found.result.values);
                    if (with == With::diagnostics) found.result.diagnostics = diagnostics.read(row.text());
                  });
  for (Found& found : all) {
    Result result = std::move(found.result);
    const auto read_part = [&] {
      store::Connection& database = *connection_;
      const store::Id id = store::find_series(database, series.series().key);
      if (with == With::weights)
        result.weights = store::read_weights(database, id, series.data(), found.batch);
      if (with == With::path) result.path = store::read_path(database, id, found.batch);
      if (with != With::predictions) return;
      result.predictions =
          store::read_predictions(database, found.predictions, series.data(), found.batch.count);
    };
    if (with != With::values && with != With::diagnostics) connection_->transact(Access::read, read_part);
    visit(found.batch, result);
  }
}

}  // namespace cleave
