// The figures of a leaderboard: how scores spread, and what they cost.

#include "analysis/report/figures.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

// More dots than this in a row only hide each other.
constexpr std::size_t most_fold_dots = 100;

struct ScoreMarks {
  std::vector<PlotSpan> quartiles;
  std::vector<PlotPoint> folds;
  std::vector<PlotSpan> intervals;
  std::vector<PlotPoint> scores;

  void add_folds(std::vector<double> values, double row) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.size() < 2) return;
    std::sort(values.begin(), values.end());
    quartiles.push_back({{quantile_of(values, 0.25), row - 0.32}, {quantile_of(values, 0.75), row + 0.32}});
    Random jitter(1);
    const std::size_t dots = std::min(values.size(), most_fold_dots);
    for (std::size_t dot = 0; dot < dots; ++dot) {
      folds.push_back({values[dot * (values.size() - 1) / (dots - 1)], row + 0.5 * (jitter.uniform() - 0.5)});
    }
  }

  std::string caption(const Board& board) const {
    std::string text = fmt::format("Each method's {} (diamond){}.", board.metric_name(),
                                   intervals.empty() ? "" : " with its 95% interval");
    if (folds.empty()) return text;
    return text +
           (fold_count(board.data()) > most_fold_dots ? " Dots are the folds' percentiles"
                                                      : " Dots are folds") +
           ", and a box holds the middle half of them.";
  }
};

// The methods, best first, that no better one matches in speed.
std::vector<std::size_t> efficient_methods(const Board& board) {
  std::vector<std::size_t> methods;
  for (const std::size_t method : board.leaders()) {
    if (methods.empty() || board.seconds_per_fit(method) < board.seconds_per_fit(methods.back()))
      methods.push_back(method);
  }
  return methods;
}

PlotPoint cost_point(const Board& board, std::size_t method) {
  return {std::max(1e-3, 1000 * board.seconds_per_fit(method)), board.score(method).value};
}

bool has_finite_score(const Board& board) {
  const auto leaders = board.leaders();
  return std::any_of(leaders.begin(), leaders.end(),
                     [&](std::size_t method) { return std::isfinite(board.score(method).value); });
}

}  // namespace

Figures score_figures(const Board& board, const ScoreIntervals& intervals) {
  if (!has_finite_score(board)) return {};
  const auto methods = board.leaders(most_figure_rows);
  const bool has_folds = !is_leave_one_out(board.data()) || !board.data().groups.empty();
  Plot plot;
  ScoreMarks marks;
  int widest = 0;
  for (const std::size_t method : methods) {
    const auto row = static_cast<double>(marks.scores.size());
    plot.y.ticks.emplace_back(row, figure_label(board.name(method)));
    widest = std::max(widest, label_pixels(board.name(method)));
    marks.scores.push_back({board.score(method).value, row});
    if (const auto& interval = intervals[method])
      marks.intervals.push_back({{interval->low, row}, {interval->high, row}});
    if (has_folds) marks.add_folds(board.reader().fold_values(board.series(method))[board.metric()], row);
  }
  plot.width = 420 + widest;
  const auto rows = static_cast<int>(methods.size());
  plot.height = 130 + rows * std::clamp(250 / rows, 22, 60);
  plot.title = figure_label(board.data().name);
  plot.x = {.label = board.metric_name(), .grid = true};
  plot.y.range = {static_cast<double>(methods.size()) - 0.4, -0.6};
  plot.boxes(marks.quartiles, {.colour = tint(palette(0), 0.18)});
  plot.points(marks.folds, {.colour = palette(0), .size = 0.55, .opacity = 0.6});
  plot.segments(marks.intervals, {.size = 2});
  plot.points(marks.scores, {.marker = 3, .size = 1.5});
  return {{board.data().name + " scores",
           marks.caption(board) + shown_note(methods.size(), board.leaders().size()), std::move(plot)}};
}

Figures cost_figures(const Board& board) {
  const auto leaders = board.leaders();
  if (leaders.size() < 2 || !has_finite_score(board)) return {};
  const std::vector<std::size_t> efficient = efficient_methods(board);
  std::vector<std::size_t> named(leaders.begin(), leaders.end());
  if (named.size() > palette_size) {
    std::stable_partition(named.begin(), named.end(), [&](std::size_t method) {
      return std::count(efficient.begin(), efficient.end(), method) > 0;
    });
    named.resize(palette_size - 1);
  }

  std::vector<PlotPoint> frontier;
  std::vector<PlotPoint> others;
  for (const std::size_t method : leaders) {
    if (std::count(efficient.begin(), efficient.end(), method) > 0)
      frontier.push_back(cost_point(board, method));
    if (std::count(named.begin(), named.end(), method) == 0) others.push_back(cost_point(board, method));
  }
  Plot plot;
  plot.title = figure_label(board.data().name);
  plot.x = {.label = "time for one fit (ms)", .logarithmic = true, .grid = true};
  plot.y = {.label = board.metric_name(), .grid = true};
  plot.line(frontier, {.colour = grey_colour, .dashed = true});
  if (!others.empty()) plot.points(others, {.colour = grey_colour, .legend = "other methods", .size = 0.8});
  for (std::size_t i = 0; i < named.size(); ++i) {
    const PlotPoint point = cost_point(board, named[i]);
    plot.points({&point, 1}, {palette(i), figure_label(board.name(named[i])), i, 1.5});
  }
  fit_legend(plot);
  return {{board.data().name + " fit time",
           "Score against fit time. The line joins the methods that none beats in both. The first method to "
           "need shared work pays for it, unless the run had --no-reuse.",
           std::move(plot)}};
}

}  // namespace cleave
