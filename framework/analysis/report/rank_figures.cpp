// The critical-difference diagram, after Demšar. Across, it is drawn in ranks; down, in pixels from its axis.

#include "analysis/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

constexpr int rank_axis_pixels = 460;
constexpr double clique_spacing = 8;
constexpr double name_spacing = 21;

// A bar for each longest run of methods whose ranks lie within the critical difference.
std::vector<PlotSpan> clique_bars(std::span<const RankedMethod> methods, double difference, double overhang) {
  std::vector<PlotSpan> bars;
  std::size_t reached = 0;
  for (std::size_t first = 0; first < methods.size(); ++first) {
    std::size_t last = first;
    while (last + 1 < methods.size() && methods[last + 1].mean_rank - methods[first].mean_rank <= difference)
      ++last;
    if (last == first || last <= reached) continue;
    reached = last;
    const double depth = 14 + clique_spacing * static_cast<double>(bars.size());
    bars.push_back(
        {{methods[first].mean_rank - overhang, depth}, {methods[last].mean_rank + overhang, depth}});
  }
  return bars;
}

void add_rank_axis(Plot& plot, std::size_t methods, double difference) {
  std::vector<PlotSpan> lines = {{{1, 0}, {static_cast<double>(methods), 0}},
                                 {{1, -42}, {1 + difference, -42}}};
  for (const double end : {1.0, 1 + difference}) lines.push_back({{end, -46}, {end, -38}});
  std::vector<PlotLabel> labels = {{{1 + difference / 2, -57}, fmt::format("CD = {:.2f}", difference)}};
  const std::size_t step = methods <= 15 ? 1 : 5 * (1 + methods / 60);
  for (std::size_t rank = 1; rank <= methods; ++rank) {
    if (rank > 1 && rank % step != 0) continue;
    const auto x = static_cast<double>(rank);
    lines.push_back({{x, 0}, {x, -6}});
    labels.push_back({{x, -18}, std::to_string(rank)});
  }
  plot.segments(lines, {.size = 1.3});
  plot.labels(labels, Plot::Align::center);
}

}  // namespace

Figures rank_figures(const Comparison& comparison) {
  const std::vector<RankedMethod>& all = comparison.ranking.methods;
  if (all.empty()) return {};
  const auto methods = std::span(all).first(std::min(all.size(), most_figure_rows));
  const double difference = comparison.critical_difference;
  const double last_rank = std::max(static_cast<double>(all.size()), 1 + difference);
  const double pixel = (last_rank - 1) / rank_axis_pixels;
  const std::vector<PlotSpan> bars = clique_bars(methods, difference, 4 * pixel);

  // The better half is named on the left and the rest on the right, so that no two leads cross.
  const std::size_t half = (methods.size() + 1) / 2;
  const double top = 28 + clique_spacing * static_cast<double>(bars.size());
  std::vector<PlotSpan> leads;
  std::vector<PlotLabel> names;
  int widest = 0;
  for (std::size_t i = 0; i < methods.size(); ++i) {
    const std::string& name = comparison.first_board().name(methods[i].method);
    const double rank = methods[i].mean_rank;
    const PlotPoint end = {i < half ? 1 - 12 * pixel : last_rank + 12 * pixel,
                           top + name_spacing * static_cast<double>(i < half ? i : methods.size() - 1 - i)};
    leads.insert(leads.end(), {{{rank, 0}, {rank, end.y}}, {{rank, end.y}, end}});
    names.push_back({end, fmt::format("{} ({:.2f})", figure_label(name), rank)});
    widest = std::max(widest, label_pixels(name) + 75);
  }
  const double bottom = top + name_spacing * static_cast<double>(half);
  Plot plot;
  plot.axes = false;
  plot.width = rank_axis_pixels + 2 * widest;
  plot.height = static_cast<int>(bottom) + 72;
  plot.x.range = {1 - widest * pixel, last_rank + widest * pixel};
  plot.y.range = {bottom, -72};
  add_rank_axis(plot, all.size(), difference);
  plot.segments(leads, {.colour = grey_colour});
  plot.segments(bars, {.colour = palette(0), .size = 4});
  plot.labels(std::span(names).first(half), Plot::Align::right);
  plot.labels(std::span(names).subspan(half), Plot::Align::left);
  return {{"critical difference",
           fmt::format("Mean ranks over {} datasets; 1 is best. A bar joins methods that lie within "
                       "Nemenyi's critical difference (CD), and so "
                       "cannot be told apart.{}",
                       comparison.ranking.datasets, shown_note(methods.size(), all.size())),
           std::move(plot)}};
}

}  // namespace cleave
