// Which features a method leans on, and how its score and their number change along a tuned path.

#include "analysis/features.hpp"
#include "analysis/remarks.hpp"
#include "analysis/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace cleave {
namespace {

constexpr std::size_t most_feature_methods = 3;
constexpr std::size_t most_feature_bars = 20;

Figure weights_figure(const Board& board, std::size_t method, const FeatureRanking& ranking) {
  const PlannedDataset& data = board.data();
  const bool has_two_classes = data.classes.size() == 2;
  const std::size_t rows = std::min(ranking.weights.size(), most_feature_bars);
  Plot plot;
  std::vector<PlotSpan> lines = {{{0, -0.6}, {0, static_cast<double>(rows) - 0.4}}};
  int widest = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const FeatureWeight& bar = ranking.weights[i];
    const auto row = static_cast<double>(i);
    std::string name = shortened(visible(data.feature_names[bar.feature]), 30);
    if (!has_two_classes) name += ": " + shortened(visible(data.classes.at(bar.of_class)), 16);
    if (!std::isnan(ranking.stability)) name += fmt::format(" ({:.0f}%)", 100 * bar.selected);
    widest = std::max(widest, 8 * static_cast<int>(display_width(name)));
    plot.y.ticks.emplace_back(row, std::move(name));
    const PlotSpan box{{0, row - 0.35}, {bar.weight, row + 0.35}};
    plot.boxes({&box, 1}, {.colour = tint(palette(bar.weight > 0 ? 0 : 5), 0.6)});
    lines.push_back({{bar.weight - bar.sd, row}, {bar.weight + bar.sd, row}});
  }
  plot.segments(lines, {.size = 1.3});
  plot.title = figure_label(board.name(method) + " on " + data.name);
  plot.x = {.label = "standardised weight", .grid = true};
  plot.y.range = {static_cast<double>(rows) - 0.4, -0.6};
  plot.width = 420 + widest;
  plot.height = 130 + 20 * static_cast<int>(std::max<std::size_t>(rows, 5));
  std::string caption = fmt::format(
      "The largest weights{}{}.", has_two_classes ? fmt::format(" for the class '{}'", data.classes[1]) : "",
      ranking.folds > 1 ? ", with their standard deviations over the folds" : "");
  if (!std::isnan(ranking.stability)) {
    caption += fmt::format(" In brackets is the share of the folds that selected each. Stability is {:.2f}.",
                           ranking.stability);
  }
  return {fmt::format("{} features {}", data.name, board.name(method)), std::move(caption), std::move(plot)};
}

// The folds' values at one place on the path. An automatic path differs a little between folds.
struct PathStep {
  std::vector<double> values;
  std::vector<double> scores;
  std::vector<double> features;
};

struct TunedPath {
  std::string parameter;
  std::map<std::uint32_t, PathStep> steps;
  std::vector<double> choices;
};

TunedPath read_path(const Board& board, std::size_t method) {
  TunedPath path;
  if (board.series(method).series().tuned_for.empty()) return path;
  const SeriesRef series = board.series(method);
  board.reader().for_each_result(series, Reader::With::path, [&](const Batch&, const Result& result) {
    for (const PathPoint& point : result.path) {
      if (!std::isfinite(point.score)) continue;
      PathStep& step = path.steps[point.position];
      step.values.push_back(point.value);
      step.scores.push_back(point.score);
      step.features.push_back(point.features);
    }
  });
  board.reader().for_each_result(series, Reader::With::diagnostics, [&](const Batch&, const Result& result) {
    for (const auto& [fold, diagnostic] : result.diagnostics) {
      const auto* choice = std::get_if<double>(&diagnostic.value);
      if (!diagnostic.key.starts_with(tuned_prefix) || choice == nullptr) continue;
      path.parameter = diagnostic.key.substr(tuned_prefix.size());
      path.choices.push_back(*choice);
    }
  });
  for (auto& [position, step] : path.steps) std::sort(step.values.begin(), step.values.end());
  return path;
}

// Nothing unless the quantity is known at two places.
std::optional<Plot> path_plot(const TunedPath& path, std::vector<double> PathStep::*quantity) {
  std::vector<PlotPoint> line;
  std::vector<PlotSpan> bars;
  double lowest = HUGE_VAL;
  for (const auto& [position, step] : path.steps) {
    const double x = quantile_of(step.values, 0.5);
    const auto [mean, sd] = spread_of(step.*quantity);
    if (std::isnan(mean)) continue;
    line.push_back({x, mean});
    bars.push_back({{x, mean - sd}, {x, mean + sd}});
    lowest = std::fmin(lowest, std::fmin(mean, mean - sd));
  }
  if (line.size() < 2) return {};
  std::sort(line.begin(), line.end(), [](PlotPoint a, PlotPoint b) { return a.x < b.x; });
  std::vector<PlotPoint> choices;
  choices.reserve(path.choices.size());
  for (const double choice : path.choices) choices.push_back({choice, lowest});
  Plot plot;
  plot.x = {.label = path.parameter,
            .logarithmic = line.front().x > 0 && line.back().x > 20 * line.front().x};
  plot.y.grid = true;
  plot.segments(bars, {.colour = palette(0), .size = 1.5, .opacity = 0.4});
  plot.line(line, {.colour = palette(0), .size = 2});
  plot.points(choices, {.colour = palette(5), .marker = 1, .size = 1.2, .opacity = 0.5});
  fit_legend(plot);
  return plot;
}

}  // namespace

Figures feature_figures(const Board& board) {
  if (!board.plan().keeps_weights) return {};
  Figures figures;
  for (const std::size_t method : board.leaders(most_figure_rows)) {
    const FeatureRanking ranking = rank_features(board.reader(), board.series(method));
    if (!ranking.weights.empty()) figures.push_back(weights_figure(board, method, ranking));
    if (figures.size() == most_feature_methods) break;
  }
  return figures;
}

Figures path_figures(const Board& board) {
  Figures figures;
  std::size_t methods = 0;
  for (const std::size_t method : board.leaders(most_figure_rows)) {
    const TunedPath path = read_path(board, method);
    const auto add = [&](std::vector<double> PathStep::*quantity, const char* name,
                         const std::string& label) {
      std::optional<Plot> plot = path_plot(path, quantity);
      if (!plot) return;
      plot->title = figure_label(board.name(method) + " on " + board.data().name);
      plot->y.label = label;
      figures.push_back({fmt::format("{} path {} {}", board.data().name, name, board.name(method)),
                         fmt::format("The {} along the tuned path, inside the training sets: its mean and "
                                     "standard deviation over the folds. A triangle is a fold's choice.",
                                     label),
                         std::move(*plot)});
    };
    add(&PathStep::scores, "score", board.series(method).series().tuned_for);
    add(&PathStep::features, "features", "number of features");
    if (!path.steps.empty() && ++methods == most_feature_methods) break;
  }
  return figures;
}

}  // namespace cleave
