#include "store/summaries.hpp"

#include "engine/measures.hpp"
#include "store/encoding.hpp"
#include "store/results.hpp"

#include <algorithm>
#include <cmath>

namespace cleave::store {
namespace {

// Triples of truth, prediction and weight. Class by class, so that memory grows with the classes and not
// with their square.
std::vector<double> confusion_triples(const Predictions& predictions, std::size_t classes) {
  std::vector<std::vector<std::uint32_t>> by_truth(classes);
  for (std::uint32_t i = 0; i < predictions.truth.size(); ++i) {
    by_truth[static_cast<std::size_t>(predictions.truth[i])].push_back(i);
  }
  std::vector<double> triples;
  std::vector<double> counts(classes + 1);
  for (std::size_t truth = 0; truth < classes; ++truth) {
    std::fill(counts.begin(), counts.end(), 0);
    for (const std::uint32_t i : by_truth[truth])
      counts[predictions.predicted[i] + 1] += predictions.weights.empty() ? 1 : predictions.weights[i];
    for (std::size_t k = 0; k <= classes; ++k) {
      if (counts[k] == 0) continue;
      triples.insert(triples.end(), {static_cast<double>(truth), static_cast<double>(k) - 1, counts[k]});
    }
  }
  return triples;
}

// Of one column of a table laid out row by row. An undefined value leaves both undefined.
MetricSummary mean_and_sd(const std::vector<double>& table, std::size_t column, std::size_t columns) {
  const std::size_t rows = table.size() / columns;
  long double sum = 0;
  for (std::size_t i = column; i < table.size(); i += columns) sum += table[i];
  const auto mean = static_cast<double>(sum / static_cast<long double>(rows));
  double squares = 0;
  for (std::size_t i = column; i < table.size(); i += columns)
    squares += (table[i] - mean) * (table[i] - mean);
  return {mean, rows > 1 ? std::sqrt(squares / static_cast<double>(rows - 1)) : no_value};
}

void store_summary(Connection& database, Id series, Id repeats, std::size_t metrics) {
  std::vector<double> pooled;
  Query pools = database.query("SELECT pooled FROM repeats WHERE series = ? AND repeat <= ? ORDER BY repeat",
                               series, repeats);
  while (pools.next()) read_numbers(pools.text(), pooled, metrics);

  std::vector<double> values;
  std::vector<double> seconds;
  Query results = database.query(
      "SELECT size, fit_seconds / size, predict_seconds / size, measured FROM results "
      "WHERE series = ? AND permuted = 0 AND repeat <= ? ORDER BY repeat, start",
      series, repeats);
  while (results.next()) {
    const Id folds = results.integer();
    const double fit = results.real();
    const double predict = results.real();
    for (Id fold = 0; fold < folds; ++fold) seconds.insert(seconds.end(), {fit, predict});
    read_numbers(results.text(), values, metrics);
  }

  if (values.size() != seconds.size() / 2 * metrics) throw_damaged();

  for (std::size_t metric = 0; metric < metrics + 2; ++metric) {
    const bool timed = metric >= metrics;
    const MetricSummary folds =
        timed ? mean_and_sd(seconds, metric - metrics, 2) : mean_and_sd(values, metric, metrics);
    const double whole = timed ? no_value : mean_and_sd(pooled, metric, metrics).mean;
    database
        .query("INSERT INTO summaries VALUES (?, ?, ?, ?, ?, ?, ?)", series, repeats, metric, folds.mean,
               folds.sd, whole, mean_else_pooled(folds.mean, whole))
        .run();
  }
}

}  // namespace

void pool_repeat(Connection& database, const SeriesRef& series, Id id, std::uint32_t repeat,
                 const Pool& pool) {
  if (database.query("SELECT 1 FROM repeats WHERE series = ? AND repeat = ?", id, repeat).next()) return;
  const std::optional<Predictions> predictions = read_repeat(database, id, repeat, series.data());
  if (!predictions) return;
  database
      .query("INSERT INTO repeats VALUES (?, ?, ?, ?)", id, repeat,
             numbers_text(pool(series.plan, series.data(), *predictions)),
             numbers_text(confusion_triples(*predictions, series.data().classes.size()), 3))
      .run();
}

void summarise(Connection& database, Id series, std::size_t metrics) {
  std::vector<Id> complete;
  Query wanted = database.query(
      "SELECT n FROM (SELECT DISTINCT d.repeats AS n FROM pairings p CROSS JOIN datasets d ON d.id = "
      "p.dataset "
      "WHERE p.series = ?1) WHERE NOT EXISTS (SELECT 1 FROM summaries WHERE series = ?1 AND repeats = n) "
      "AND n = (SELECT count(*) FROM repeats WHERE series = ?1 AND repeat <= n)",
      series);
  while (wanted.next()) complete.push_back(wanted.integer());
  for (const Id repeats : complete) store_summary(database, series, repeats, metrics);
}

}  // namespace cleave::store
