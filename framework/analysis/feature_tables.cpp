#include "analysis/feature_tables.hpp"

#include "analysis/features.hpp"
#include "analysis/standings.hpp"
#include "output/table_formats.hpp"
#include "output/text.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

constexpr double notable_scale_ratio = 10;

struct RankedSeries {
  SeriesRef series;
  FeatureRanking ranking;  // cut to the weights that are shown
  std::size_t all_weights = 0;

  const std::string& method() const { return series.plan.methods[series.method].name; }
};

std::string usage_note(const RankedSeries& ranked) {
  const FeatureRanking& ranking = ranked.ranking;
  const std::string used =
      fmt::format("A fold uses {:.{}f} of {}", ranking.used, ranking.used == std::round(ranking.used) ? 0 : 1,
                  counted(ranked.series.data().feature_names.size(), "feature"));
  if (std::isnan(ranking.stability)) return used + '.';
  return fmt::format(
      "{} on average. Stability is {:.2f} (Nogueira's index: 1 if all use the same, 0 by chance).", used,
      ranking.stability);
}

// Enough for the largest weight to show three or four digits.
int weight_decimals(const FeatureRanking& ranking) {
  if (ranking.weights.empty() || ranking.weights.front().weight == 0) return 3;
  const auto power = static_cast<int>(std::floor(std::log10(std::abs(ranking.weights.front().weight))));
  return std::clamp(power < 0 ? 2 - power : 3 - power, 0, 12);
}

TextTable features_table(const RankedSeries& ranked) {
  const PlannedDataset& data = ranked.series.data();
  const FeatureRanking& ranking = ranked.ranking;
  TextTable table{
      .title = fmt::format(
          "{}: standardised weights of {}, {}", data.name, ranked.method(),
          ranking.folds > 1 ? "mean ± sd over " + counted(ranking.folds, "fold") : "from one fit"),
      .header = {"feature", "class", "weight", "selected"},
      .notes = {usage_note(ranked)},
      .decimals = weight_decimals(ranking),
      .label = fmt::format("{} {} {} features", ranked.series.plan.experiment, data.name, ranked.method())};
  for (const FeatureWeight& row : ranking.weights) {
    table.rows.push_back({data.feature_names[row.feature], data.classes.at(row.of_class),
                          Estimate{row.weight, std::isnan(row.sd) ? std::nullopt : std::optional(row.sd)},
                          Estimate{.value = row.selected, .decimals = 2}});
  }
  if (ranking.scale_ratio > notable_scale_ratio) {
    table.notes.push_back(
        fmt::format("One fold's weights are {:.0f} times the typical fold's, so they dominate the means.",
                    ranking.scale_ratio));
  }
  if (ranking.folds < fold_count(data))
    table.notes.push_back(fmt::format("{} of the {} folds stored no weights.",
                                      fold_count(data) - ranking.folds, fold_count(data)));
  if (ranking.weights.size() < ranked.all_weights)
    table.notes.push_back(
        fmt::format("The largest {} of {}: --top shows more.", ranking.weights.size(), ranked.all_weights));
  return table;
}

void print_feature_records(std::ostream& out, const std::vector<RankedSeries>& all, TableFormat format) {
  RecordWriter writer(out, {"dataset", "method", "feature", "class", "weight", "sd", "selected", "stability"},
                      format);
  for (const RankedSeries& ranked : all) {
    const PlannedDataset& data = ranked.series.data();
    for (const FeatureWeight& row : ranked.ranking.weights) {
      writer.write({data.name, ranked.method(), data.feature_names[row.feature],
                    data.classes.at(row.of_class), row.weight, row.sd, row.selected,
                    ranked.ranking.stability});
    }
  }
  writer.finish();
  if (format == TableFormat::json) out << '\n';
}

}  // namespace

void print_features(std::ostream& out, const Reader& reader, const Plan& plan, std::size_t top,
                    TableFormat format) {
  const Location where{reader.path().string()};
  if (!plan.keeps_weights) {
    throw InputError(where, fmt::format("the experiment '{}' kept no weights", plan.experiment),
                     "add `keep_weights: true` to its config, and run it again");
  }
  std::vector<RankedSeries> all;
  std::vector<std::string> without;
  for (std::size_t dataset = 0; dataset < plan.datasets.size(); ++dataset) {
    for (std::size_t method = 0; method < plan.methods.size(); ++method) {
      const SeriesRef series{plan, dataset, method};
      FeatureRanking ranking = rank_features(reader, series);
      const std::size_t count = ranking.weights.size();
      ranking.weights.resize(std::min(top, count));
      ranking.weights.shrink_to_fit();
      if (ranking.folds > 0) {
        all.push_back({series, std::move(ranking), count});
      } else {
        without.push_back(plan.methods[method].name +
                          (plan.datasets.size() > 1 ? " on " + series.data().name : ""));
      }
    }
  }
  const std::string lacking = "no weights are stored for " + listed(without);
  const std::string reason = "a method has them only if its fits have run and are linear in the features";
  if (all.empty()) throw InputError(where, lacking, reason);
  if (is_for_programs(format)) return print_feature_records(out, all, format);
  std::vector<TextTable> tables;
  tables.reserve(all.size());
  for (const RankedSeries& ranked : all) tables.push_back(features_table(ranked));
  if (!without.empty()) tables.back().notes.push_back(sentence(lacking + ": " + reason));
  print_tables(out, tables, format);
}

}  // namespace cleave
