#include "analysis/report/figures.hpp"
#include "analysis/roc.hpp"

#include <fmt/core.h>

namespace cleave {
namespace {

constexpr std::size_t roc_steps = 400;
constexpr std::size_t most_roc_curves = 6;
constexpr std::size_t most_roc_classes = 10;

class RocPlot {
 public:
  explicit RocPlot(const Board& board) : board_(board) {
    plot_.title = figure_label(board.data().name);
    plot_.x = {.label = "false positive rate", .range = {{-0.02, 1.02}}, .grid = true};
    plot_.y = {.label = "true positive rate", .range = {{-0.02, 1.02}}, .grid = true};
    plot_.line(std::vector<PlotPoint>{{0, 0}, {1, 1}}, {.colour = grey_colour, .dashed = true});
  }

  void add(const std::optional<Predictions>& predictions, std::size_t positive, const std::string& name) {
    if (!predictions || predictions->scores.empty()) return;
    const std::vector<double> rates =
        mean_roc(*predictions, board_.data().classes.size(), positive, roc_steps);
    if (rates.empty()) return;
    std::vector<PlotPoint> points = {{0, 0}};
    for (std::size_t step = 0; step <= roc_steps; ++step)
      points.push_back({static_cast<double>(step) / roc_steps, rates[step]});
    plot_.line(points, {.colour = palette(curves_),
                        .legend = figure_label(name),
                        .size = 2,
                        .dashed = curves_ >= palette_size});
    ++curves_;
  }

  Figures figures(std::string caption) {
    if (curves_ == 0) return {};
    if (fold_count(board_.data()) > 1) {
      caption += fmt::format(" A curve is the mean over the {}folds where both rates are defined.",
                             board_.data().repeats > 1 ? "first repeat's " : "");
    }
    fit_legend(plot_);
    return {{board_.data().name + " ROC", std::move(caption), std::move(plot_)}};
  }

 private:
  const Board& board_;
  Plot plot_;
  std::size_t curves_ = 0;
};

}  // namespace

Figures roc_figures(const Board& board) {
  if (!board.plan().keeps_scores || board.leaders().empty()) return {};
  const std::vector<std::string>& classes = board.data().classes;
  const auto first_repeat = [&](std::size_t method) {
    return board.reader().predictions(board.series(method), 1);
  };
  RocPlot plot(board);
  if (classes.size() == 2) {
    for (const std::size_t method : board.leaders(most_roc_curves))
      plot.add(first_repeat(method), 1, board.name(method));
    return plot.figures(fmt::format("ROC curves for the class '{}'.{}", classes[1],
                                    shown_note(most_roc_curves, board.leaders().size())));
  }
  const std::size_t best = board.leaders().front();
  const std::optional<Predictions> predictions = first_repeat(best);
  const std::size_t shown = std::min(classes.size(), most_roc_classes);
  for (std::size_t k = 0; k < shown; ++k) plot.add(predictions, k, classes[k]);
  return plot.figures(
      fmt::format("ROC curves of {}, for each {} against the rest.", board.name(best),
                  shown < classes.size() ? fmt::format("of the first {} classes", shown) : "class"));
}

}  // namespace cleave
