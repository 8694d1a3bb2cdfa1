#include "store/results.hpp"

#include "store/encoding.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cleave::store {

Id find_series(Connection& database, const Hash& key) {
  Query row = database.query("SELECT id FROM series WHERE key = ?", key.hex());
  return row.next() ? row.integer() : 0;
}

void scan_results(Connection& database, const SeriesRef& series, std::string_view columns,
                  const Visit& visit) {
  const PlannedDataset& data = series.data();
  Query rows = database.query(fmt::format("SELECT permuted, repeat, start, size, status, {} FROM results "
                                          "WHERE series = ? ORDER BY permuted, repeat, start, size",
                                          columns),
                              find_series(database, series.series().key));
  for (std::size_t batch = 0; rows.next();) {
    BatchKey key;
    rows.read(key.permuted, key.repeat, key.start, key.size);
    while (batch < data.batches.size() && batch_key(data.batches[batch]) < key) ++batch;
    if (batch == data.batches.size()) return;
    if (batch_key(data.batches[batch]) == key) visit(batch, read_status(rows.text()), rows);
  }
}

std::vector<bool> final_results(Connection& database, const SeriesRef& series) {
  std::vector<bool> found(series.data().batches.size());
  scan_results(database, series, "NULL",
               [&](std::size_t batch, Result::Status status, Query&) { found[batch] = !is_failure(status); });
  return found;
}

Predictions read_predictions(Connection& database, Id id, const PlannedDataset& dataset) {
  Query row = database.query("SELECT packed FROM predictions WHERE id = ?", id);
  if (!row.next()) throw_damaged();
  return unpack(row.text(), dataset.classes.size(), dataset.groups.size());
}

std::optional<Predictions> read_repeat(Connection& database, Id series, std::uint32_t repeat,
                                       const PlannedDataset& dataset) {
  Query rows = database.query(
      "SELECT size, predictions FROM results WHERE series = ? AND permuted = 0 AND repeat = ? "
      "AND status = 'done' ORDER BY start",
      series, repeat);
  Id folds = 0;
  std::vector<Id> parts;
  while (rows.next()) {
    folds += rows.integer();
    parts.push_back(rows.integer());
  }
  if (parts.empty() || folds != dataset.folds) return std::nullopt;
  Predictions all = read_predictions(database, parts.front(), dataset);
  for (std::size_t i = 1; i < parts.size(); ++i) append(all, read_predictions(database, parts[i], dataset));
  return all;
}

const std::string& DiagnosticsReader::text(double id) {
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
    diagnostics.push_back({static_cast<std::uint32_t>(numbers[i]), std::move(diagnostic)});
  }
  return diagnostics;
}

}  // namespace cleave::store
