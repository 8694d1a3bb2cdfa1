#include "store/inserter.hpp"

#include "store/encoding.hpp"
#include "store/fold_details.hpp"
#include "store/summaries.hpp"

namespace cleave::store {

Inserter::Touched& Inserter::touch(std::size_t dataset, std::size_t method) {
  Touched& touched = touched_[{dataset, method}];
  if (touched.series == 0)
    touched.series = find_series(database_, plan_.datasets[dataset].series[method].key);
  return touched;
}

void Inserter::touch_all() {
  for (std::size_t dataset = 0; dataset < plan_.datasets.size(); ++dataset) {
    for (std::size_t method = 0; method < plan_.methods.size(); ++method) touch(dataset, method);
  }
}

double Inserter::text_id(const std::string& text) {
  const auto [known, is_new] = texts_.try_emplace(text);
  if (is_new) {
    database_.query("INSERT OR IGNORE INTO texts (text) VALUES (?)", text).run();
    Query row = database_.query("SELECT id FROM texts WHERE text = ?", text);
    row.next();
    known->second = row.integer();
  }
  return static_cast<double>(known->second);
}

std::string Inserter::diagnostics_text(const std::vector<FoldDiagnostic>& diagnostics) {
  std::vector<double> numbers;
  numbers.reserve(diagnostics.size() * DiagnosticsReader::width);
  for (const auto& [fold, diagnostic] : diagnostics) {
    const auto* text = std::get_if<std::string>(&diagnostic.value);
    numbers.insert(numbers.end(), {static_cast<double>(fold), text_id(diagnostic.key),
                                   text != nullptr ? text_id(*text) : no_value,
                                   text != nullptr ? no_value : std::get<double>(diagnostic.value)});
  }
  return numbers_text(numbers, DiagnosticsReader::width);
}

Id Inserter::next_predictions() {
  if (!last_predictions_) {
    Query row = database_.query("SELECT max(id) FROM predictions");
    row.next();
    last_predictions_ = row.integer();
  }
  return ++*last_predictions_;
}

void Inserter::insert(std::size_t dataset, std::size_t method, std::size_t batch, const PackedResult& result,
                      Id run) {
  const PlannedDataset& data = plan_.datasets[dataset];
  const BatchKey key = batch_key(data.batches[batch]);
  const bool done = result.status == Result::Status::done;
  const Id predictions = done && !key.permuted ? next_predictions() : 0;
  Touched& touched = touch(dataset, method);
  const int changed =
      database_
          .query(
              "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?) "
              "ON CONFLICT (series, permuted, repeat, start, size) DO UPDATE "
              "SET (status, message, fit_seconds, predict_seconds, run, predictions, measured, diagnostics) "
              "= (?6, ?7, ?8, ?9, ?10, nullif(?11, 0), ?12, ?13) WHERE status NOT IN ('done', 'skipped')",
              touched.series, key.permuted, key.repeat, key.start, key.size, status_text(result.status),
              result.message, result.fit_seconds, result.predict_seconds, run, predictions,
              done ? numbers_text(result.values) : "[]", diagnostics_text(result.diagnostics))
          .run();
  if (changed == 0 || predictions == 0) return;
  database_.query("INSERT INTO predictions VALUES (?, ?)", predictions, std::span(result.packed)).run();
  store_details(database_, touched.series, data, data.batches[batch], result);
  touched.repeats.insert(key.repeat);
}

void Inserter::settle(const Pool& pool) {
  for (const auto& [place, touched] : touched_) {
    const SeriesRef series{plan_, place.first, place.second};
    for (const std::uint32_t repeat : touched.repeats)
      pool_repeat(database_, series, touched.series, repeat, pool);
    summarise(database_, touched.series, plan_.metrics.size());
  }
  touched_.clear();
}

}  // namespace cleave::store
