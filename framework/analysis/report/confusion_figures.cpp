#include "analysis/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

constexpr std::size_t most_matrices = 3;
constexpr std::size_t most_labelled_classes = 30;

void add_class_axes(Plot& plot, const std::vector<std::string>& classes, bool has_rejected, int digits) {
  const bool labelled = classes.size() <= most_labelled_classes;
  const std::size_t columns = classes.size() + (has_rejected ? 1 : 0);
  const auto side = static_cast<int>(classes.size());
  int widest = 0;
  for (std::size_t k = 0; labelled && k < columns; ++k) {
    const std::string name = k < classes.size() ? shortened(visible(classes[k]), 20) : "(rejected)";
    plot.x.ticks.emplace_back(k + 1, name);
    if (k < classes.size()) plot.y.ticks.emplace_back(k + 1, name);
    widest = std::max(widest, label_pixels(name));
  }
  const int matrix = labelled ? std::max(170, side * std::max(26, 10 + 8 * digits)) : 560;
  plot.x.slanted = widest > matrix / side + 8;
  plot.x.label = labelled ? "predicted" : "predicted class, by number";
  plot.y.label = labelled ? "true" : "true class, by number";
  plot.x.range = {0.5, static_cast<double>(columns) + 0.5};
  plot.y.range = {side + 0.5, 0.5};
  plot.width =
      std::max(115 + widest + matrix + (has_rejected ? matrix / side : 0), 100 + label_pixels(plot.title));
  plot.height = 135 + matrix + (plot.x.slanted ? widest * 2 / 3 : 0);
}

std::string cell_label(const ConfusionCount& cell) {
  return cell.weight >= 100 ? fmt::format("{:.0f}", cell.weight) : fmt::format("{:.3g}", cell.weight);
}

Plot confusion_plot(const Board& board, std::size_t method) {
  const std::vector<std::string>& classes = board.data().classes;
  const std::vector<ConfusionCount> counts = board.reader().confusion(board.series(method));
  std::vector<double> totals(classes.size());
  std::size_t digits = 0;
  bool has_rejected = false;
  for (const ConfusionCount& cell : counts) {
    totals[static_cast<std::size_t>(cell.truth)] += cell.weight;
    digits = std::max(digits, cell_label(cell).size());
    has_rejected = has_rejected || cell.predicted == no_class;
  }
  const std::size_t columns = classes.size() + (has_rejected ? 1 : 0);
  std::vector<Colour> colours(classes.size() * columns, tint(grey_colour, 0.06));
  std::vector<PlotLabel> labels;
  for (const ConfusionCount& cell : counts) {
    const auto row = static_cast<std::size_t>(cell.truth);
    const std::size_t column =
        cell.predicted == no_class ? classes.size() : static_cast<std::size_t>(cell.predicted);
    const double strength = 0.1 + (cell.weight > 0 ? 0.9 * cell.weight / totals[row] : 0);
    colours[row * columns + column] = tint(palette(row == column ? 0 : 5), strength);
    labels.push_back({{static_cast<double>(column + 1), static_cast<double>(row + 1)},
                      cell_label(cell),
                      row == column && strength > 0.7 ? tint(ink_colour, 0) : ink_colour});
  }
  Plot plot;
  plot.title = figure_label(board.name(method));
  add_class_axes(plot, classes, has_rejected, static_cast<int>(digits));
  plot.regions({{0.5, 0.5}, {plot.x.range->second, plot.y.range->first}}, columns, colours);
  if (classes.size() <= most_labelled_classes) plot.labels(labels, Plot::Align::center);
  return plot;
}

}  // namespace

Figures confusion_figures(const Board& board) {
  const PlannedDataset& data = board.data();
  if (data.classes.size() > 500) return {};  // a cell would be smaller than a pixel
  const std::string repeats = data.repeats > 1 ? fmt::format(" over {} repeats", data.repeats) : "";
  Figures figures;
  for (const std::size_t method : board.leaders(data.classes.size() > 10 ? 1 : most_matrices)) {
    figures.push_back({fmt::format("{} confusion {}", data.name, board.name(method)),
                       fmt::format("{}{}, shaded by their share of the true class.",
                                   data.weighted ? "The weights of test rows" : "Test rows", repeats),
                       confusion_plot(board, method)});
  }
  return figures;
}

}  // namespace cleave
