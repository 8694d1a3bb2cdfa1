#include "store/fold_details.hpp"

#include "store/encoding.hpp"

#include <string>

namespace cleave::store {
namespace {

constexpr std::size_t point_width = 5;  // the fields of a PathPoint

// SQLite's json_each gives a list's index and a map's key alike, so one view reads both forms.
std::string weights_text(const FoldWeights& function, std::size_t features) {
  // A zero in a list takes two characters, and a key in a map about eight.
  if (function.features.size() > features / 4) {
    std::vector<double> all(features);
    for (std::size_t i = 0; i < function.features.size(); ++i)
      all.at(function.features[i]) = function.weights[i];
    return numbers_text(all);
  }
  std::string text = "{";
  for (std::size_t i = 0; i < function.features.size(); ++i) {
    text += (i > 0 ? ",\"" : "\"") + std::to_string(function.features[i]) + "\":";
    append_number(text, function.weights[i]);
  }
  return text + '}';
}

void parse_weights(std::string_view text, std::size_t features, FoldWeights& function) {
  const std::size_t width = text.starts_with('{') ? 2 : 1;
  std::vector<double> numbers;
  read_numbers(text, numbers, width);
  for (std::size_t i = 0; i < numbers.size(); i += width) {
    const double weight = numbers[i + width - 1];
    const std::uint32_t feature = read_index(width == 2 ? numbers[i] : static_cast<double>(i), 0, features);
    if (!function.features.empty() && feature <= function.features.back()) throw_damaged();
    if (weight == 0) continue;
    function.features.push_back(feature);
    function.weights.push_back(weight);
  }
}

}  // namespace

void store_details(Connection& database, Id series, const PlannedDataset& dataset, const Batch& batch,
                   const Result& result) {
  for (std::size_t number = 0; number < result.weights.size(); ++number) {
    const FoldWeights& function = result.weights[number];
    database
        .query("REPLACE INTO fold_weights VALUES (?, ?, ?, ?, ?, ?)", series, batch.repeat, function.fold,
               number, function.of_class, weights_text(function, dataset.feature_names.size()))
        .run();
  }
  if (result.path.empty()) return;
  std::vector<double> numbers;
  for (const auto& [fold, position, value, score, features] : result.path) {
    numbers.insert(numbers.end(),
                   {static_cast<double>(fold), static_cast<double>(position), value, score, features});
  }
  database
      .query("REPLACE INTO fold_paths VALUES (?, ?, ?, ?)", series, batch.repeat, batch.first,
             numbers_text(numbers, point_width))
      .run();
}

std::vector<FoldWeights> read_weights(Connection& database, Id series, const PlannedDataset& dataset,
                                      const Batch& batch) {
  std::vector<FoldWeights> functions;
  Query rows = database.query(
      "SELECT fold, class, weights FROM fold_weights "
      "WHERE series = ? AND repeat = ? AND fold BETWEEN ? AND ? ORDER BY fold, number",
      series, batch.repeat, batch.first, batch.first + batch.count - 1);
  while (rows.next()) {
    FoldWeights& function = functions.emplace_back();
    rows.read(function.fold);
    function.of_class = static_cast<ClassId>(read_index(rows.real(), 0, dataset.classes.size()));
    parse_weights(rows.text(), dataset.feature_names.size(), function);
  }
  return functions;
}

std::vector<PathPoint> read_path(Connection& database, Id series, const Batch& batch) {
  Query row = database.query("SELECT points FROM fold_paths WHERE series = ? AND repeat = ? AND start = ?",
                             series, batch.repeat, batch.first);
  std::vector<double> numbers;
  if (row.next()) read_numbers(row.text(), numbers, point_width);
  constexpr std::size_t most_candidates = 1U << 24U;
  std::vector<PathPoint> path;
  for (std::size_t i = 0; i < numbers.size(); i += point_width) {
    path.push_back({read_index(numbers[i], batch.first, batch.count),
                    read_index(numbers[i + 1], 1, most_candidates), numbers[i + 2], numbers[i + 3],
                    numbers[i + 4]});
  }
  return path;
}

}  // namespace cleave::store
