// The diagram of mean ranks, after Demšar. Across, it is drawn in ranks; down, in pixels from its axis.

#include "analysis/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

constexpr int rank_axis_pixels = 460;
constexpr double clique_spacing = 8;
constexpr double name_spacing = 21;

// Joins the methods that the tests cannot tell apart. Those need not be neighbours in rank, so a pair that no
// bar can hold gets a thin line.
struct Joins {
  std::vector<PlotSpan> bars;  // one for each longest run of methods of which no two differ
  std::vector<PlotSpan> links;
  std::vector<PlotPoint> link_starts;
  std::vector<PlotPoint> link_ends;

  double next_depth() const { return 14 + clique_spacing * static_cast<double>(bars.size() + links.size()); }
};

// The methods are the family's first.
Joins joins_of(const PairFamily& family, std::span<const RankedMethod> methods, double overhang) {
  const auto are_alike = [&](std::size_t a, std::size_t b) {
    const PairResult* pair = family.pair_at(a, b);
    return !family.may_differ || (pair != nullptr && family.verdict(*pair) == Verdict::open);
  };
  const auto extends_run = [&](std::size_t first, std::size_t next) {
    while (first < next && are_alike(first, next)) ++first;
    return first == next;
  };
  Joins joins;
  std::size_t reached = 0;
  for (std::size_t first = 0; first < methods.size(); ++first) {
    const double rank = methods[first].mean_rank;
    std::size_t last = std::max(first, reached);
    while (last + 1 < methods.size() && extends_run(first, last + 1)) ++last;
    if (last > std::max(first, reached)) {
      const double depth = joins.next_depth();
      joins.bars.push_back({{rank - overhang, depth}, {methods[last].mean_rank + overhang, depth}});
    }
    reached = last;
    const std::size_t ends = joins.link_ends.size();
    for (std::size_t other = last + 1; other < methods.size(); ++other) {
      if (are_alike(first, other)) joins.link_ends.push_back({methods[other].mean_rank, joins.next_depth()});
    }
    if (joins.link_ends.size() == ends) continue;
    joins.link_starts.push_back({rank, joins.next_depth()});
    joins.links.push_back({joins.link_starts.back(), joins.link_ends.back()});
  }
  return joins;
}

std::string ranks_caption(const Comparison& comparison, const Joins& joins) {
  return fmt::format(
      "Mean ranks over {} datasets; 1 is best. A bar joins methods that cannot be told apart by Friedman's "
      "test "
      "and then Wilcoxon's, corrected for the number of pairs.{}{}",
      comparison.ranking.datasets.size(),
      joins.links.empty() ? ""
                          : " Nor can the method at a square be told from those at the dots on its line.",
      comparison.across.scope == PairFamily::Scope::all ? "" : " Only the best method's pairs were tested.");
}

void add_rank_axis(Plot& plot, std::size_t methods) {
  std::vector<PlotSpan> lines = {{{1, 0}, {static_cast<double>(methods), 0}}};
  std::vector<PlotLabel> labels;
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
  const auto last_rank = static_cast<double>(all.size());
  const double pixel = (last_rank - 1) / rank_axis_pixels;
  const Joins joins = joins_of(comparison.across, methods, 4 * pixel);

  // The better half is named on the left and the rest on the right, so that no two leads cross.
  const std::size_t half = (methods.size() + 1) / 2;
  const double top = 14 + joins.next_depth();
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
  plot.height = static_cast<int>(bottom) + 36;
  plot.x.range = {1 - widest * pixel, last_rank + widest * pixel};
  plot.y.range = {bottom, -36};
  add_rank_axis(plot, all.size());
  plot.segments(leads, {.colour = grey_colour});
  plot.segments(joins.bars, {.colour = palette(0), .size = 4});
  plot.segments(joins.links, {.colour = palette(0)});
  plot.points(joins.link_starts, {.colour = palette(0), .marker = 2, .size = 0.7});
  plot.points(joins.link_ends, {.colour = palette(0), .size = 0.7});
  plot.labels(std::span(names).first(half), Plot::Align::right);
  plot.labels(std::span(names).subspan(half), Plot::Align::left);
  return {{"critical difference", ranks_caption(comparison, joins) + shown_note(methods.size(), all.size()),
           std::move(plot)}};
}

}  // namespace cleave
