#include "store/results.hpp"

#include "store/encoding.hpp"
#include "store/fold_details.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::store {
namespace {

// Format 1 stored none. Its rows had no weights, and its folds trained on all rows or on all the others.
void add_majorities(Predictions& predictions, const PlannedDataset& dataset) {
  auto truth = predictions.truth.begin();
  for (const std::uint32_t size : predictions.fold_sizes) {
    std::vector<std::size_t> rows = dataset.class_rows;
    for (std::uint32_t i = 0; i < size && dataset.evidence != Evidence::none; ++i)
      --rows[static_cast<std::size_t>(*truth++)];
    predictions.majorities.push_back(
        static_cast<ClassId>(std::max_element(rows.begin(), rows.end()) - rows.begin()));
  }
}

void scan_series(Connection& database, Id series, const PlannedDataset& data, std::string_view columns,
                 const Visit& visit) {
  Query rows = database.query(fmt::format("SELECT permuted, repeat, start, size, status, {} FROM results "
                                          "WHERE series = ? ORDER BY permuted, repeat, start, size",
                                          columns),
                              series);
  for (std::size_t batch = 0; rows.next();) {
    BatchKey key;
    rows.read(key.permuted, key.repeat, key.start, key.size);
    while (batch < data.batches.size() && batch_key(data.batches[batch]) < key) ++batch;
    if (batch == data.batches.size()) return;
    if (batch_key(data.batches[batch]) == key) visit(batch, read_status(rows.text()), rows);
  }
}

}  // namespace

Id find_series(Connection& database, const Hash& key) {
  Query row = database.query("SELECT id FROM series WHERE key = ?", key.hex());
  return row.next() ? row.integer() : 0;
}

void scan_results(Connection& database, const SeriesRef& series, std::string_view columns,
                  const Visit& visit) {
  scan_series(database, find_series(database, series.series().key), series.data(), columns, visit);
}

std::vector<bool> final_results(Connection& database, const SeriesRef& series) {
  std::vector<bool> found(series.data().batches.size());
  scan_results(database, series, "NULL",
               [&](std::size_t batch, Result::Status status, Query&) { found[batch] = !is_failure(status); });
  return found;
}

std::vector<Id> equal_fits(Connection& database, const SeriesRef& series) {
  const PlannedDataset& data = series.data();
  std::vector<Id> found(data.batches.size());
  if (series.series().fit_key == Hash()) return found;
  Query others = database.query(
      "SELECT DISTINCT s.id FROM series s CROSS JOIN pairings p ON p.series = s.id "
      "CROSS JOIN datasets d ON d.id = p.dataset CROSS JOIN plans l ON l.id = d.plan "
      "WHERE fit_key = ? AND key <> ? AND keeps_scores >= ?",
      series.series().fit_key.hex(), series.series().key.hex(), series.plan.keeps_scores);
  while (others.next()) {
    const Id other = others.integer();
    scan_series(database, other, data, "NULL", [&](std::size_t batch, Result::Status status, Query&) {
      // Permutations keep no predictions.
      if (!is_failure(status) && data.batches[batch].kind == Batch::Kind::folds) found[batch] = other;
    });
  }
  return found;
}

Predictions read_predictions(Connection& database, Id id, const PlannedDataset& dataset, std::size_t folds) {
  Query row = database.query("SELECT packed FROM predictions WHERE id = ?", id);
  if (!row.next()) throw_damaged();
  Predictions predictions = unpack(row.text(), dataset.classes.size(), dataset.groups.size());
  const std::vector<std::uint32_t>& sizes = predictions.fold_sizes;
  if (sizes.size() != folds || std::find(sizes.begin(), sizes.end(), 0U) != sizes.end()) throw_damaged();
  if (predictions.majorities.empty()) add_majorities(predictions, dataset);
  return predictions;
}

StoredResult read_result(Connection& database, Id series, const PlannedDataset& dataset, const Batch& batch,
                         DiagnosticsReader& diagnostics) {
  const BatchKey key = batch_key(batch);
  Query row = database.query(
      "SELECT status, message, fit_seconds, predict_seconds, run, predictions, measured, diagnostics "
      "FROM results WHERE (series, permuted, repeat, start, size) = (?, ?, ?, ?, ?)",
      series, key.permuted, key.repeat, key.start, key.size);
  if (!row.next()) throw_damaged();
  StoredResult stored;
  Result& result = stored.result;
  result.status = read_status(row.text());
  Id predictions = 0;
  row.read(result.message, result.fit_seconds, result.predict_seconds, stored.run, predictions);
  read_numbers(row.text(), result.values);
  result.diagnostics = diagnostics.read(row.text());
  if (result.status != Result::Status::done || key.permuted) return stored;
  result.predictions = read_predictions(database, predictions, dataset, batch.count);
  result.weights = read_weights(database, series, dataset, batch);
  result.path = read_path(database, series, batch);
  return stored;
}

std::optional<Predictions> read_repeat(Connection& database, Id series, std::uint32_t repeat,
                                       const PlannedDataset& dataset) {
  Query rows = database.query(
      "SELECT size, predictions FROM results WHERE series = ? AND permuted = 0 AND repeat = ? "
      "AND status = 'done' ORDER BY start",
      series, repeat);
  std::size_t folds = 0;
  std::vector<std::pair<std::size_t, Id>> parts;
  while (rows.next()) {
    auto& [size, id] = parts.emplace_back();
    rows.read(size, id);
    folds += size;
  }
  if (parts.empty() || folds != dataset.folds) return std::nullopt;
  Predictions all = read_predictions(database, parts.front().second, dataset, parts.front().first);
  for (const auto& [size, id] : std::span(parts).subspan(1))
    append(all, read_predictions(database, id, dataset, size));
  return all;
}

const std::string& DiagnosticsReader::text(double id) {
  if (std::isnan(id)) throw_damaged();
  const auto [known, is_new] = texts_.try_emplace(id);
  if (is_new) {
    Query row = database_.query("SELECT text FROM texts WHERE id = ?", id);
    if (!row.next()) throw_damaged();
    row.read(known->second);
  }
  return known->second;
}

std::vector<FoldDiagnostic> DiagnosticsReader::read(std::string_view column) {
  std::vector<double> numbers;
  read_numbers(column, numbers, width);
  std::vector<FoldDiagnostic> diagnostics;
  for (std::size_t i = 0; i < numbers.size(); i += width) {
    Diagnostic diagnostic{text(numbers[i + 1]), numbers[i + 3]};
    if (!std::isnan(numbers[i + 2])) diagnostic.value = text(numbers[i + 2]);
    diagnostics.push_back({read_index(numbers[i], 0, UINT32_MAX), std::move(diagnostic)});
  }
  return diagnostics;
}

}  // namespace cleave::store
