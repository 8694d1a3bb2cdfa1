#pragma once

#include "engine/plan.hpp"
#include "engine/result.hpp"
#include "store/batch_key.hpp"
#include "store/connection.hpp"

#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace cleave::store {

// Reading the table of results.

// 0 if the database has never planned it.
Id find_series(Connection& database, const Hash& key);

// Calls `visit` for each stored result that the plan asks for, in order, with the batch's index, the status
// and a row that is ready to give `columns`.
using Visit = std::function<void(std::size_t batch, Result::Status status, Query& row)>;
void scan_results(Connection& database, const SeriesRef& series, std::string_view columns,
                  const Visit& visit);

// For each of the dataset's batches, whether its result is done or skipped.
std::vector<bool> final_results(Connection& database, const SeriesRef& series);

// As Writer::equal_fits.
std::vector<Id> equal_fits(Connection& database, const SeriesRef& series);

Predictions read_predictions(Connection& database, Id id, const PlannedDataset& dataset, std::size_t folds);
// Nothing unless all the repeat's folds are done.
std::optional<Predictions> read_repeat(Connection& database, Id series, std::uint32_t repeat,
                                       const PlannedDataset& dataset);

// Decodes the column `diagnostics`, and remembers the texts that it has looked up.
class DiagnosticsReader {
 public:
  static constexpr std::size_t width = 4;  // fold, key, text, number

  explicit DiagnosticsReader(Connection& database) : database_(database) {}

  const std::string& text(double id);
  std::vector<FoldDiagnostic> read(std::string_view column);

 private:
  Connection& database_;
  std::unordered_map<double, std::string> texts_;
};

// All of a result that is there.
StoredResult read_result(Connection& database, Id series, const PlannedDataset& dataset, const Batch& batch,
                         DiagnosticsReader& diagnostics);

}  // namespace cleave::store
