#pragma once

#include "analysis/comparison.hpp"
#include "analysis/standings.hpp"
#include "output/plot.hpp"
#include "output/text.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cleave {

enum class FigureKind : std::uint8_t {
  ranks,
  learning,
  scores,
  fit_time,
  roc,
  precision_recall,
  calibration,
  grid,
  features,
  path,
  confusion,
};

// From names with commas between, as "roc,fit-time". Throws InputError.
std::vector<FigureKind> figure_kinds(std::string_view list);

struct Figure {
  std::string name;  // "iris scores", from which its file is named
  std::string caption;
  Plot plot;
  FigureKind kind{};  // set as it joins the report
};

// Each function gives none where the results have nothing of its kind to show.
using Figures = std::vector<Figure>;

Figures score_figures(const Board& board, const ScoreIntervals& intervals);
Figures cost_figures(const Board& board);
Figures confusion_figures(const Board& board);
Figures roc_figures(const Board& board);
Figures precision_recall_figures(const Board& board);
Figures calibration_figures(const Board& board);
Figures feature_figures(const Board& board);
Figures path_figures(const Board& board);
Figures grid_figures(const Board& board);
Figures learning_curve_figures(std::span<const Board> boards);
Figures rank_figures(const Comparison& comparison);

// For the figures' own use.

inline constexpr std::size_t most_figure_rows = 40;

inline std::string figure_label(std::string_view name) { return shortened(visible(name), 40); }

// The pixels that a figure needs for a label or a legend's entry.
inline int label_pixels(std::string_view name) {
  return 8 * static_cast<int>(display_width(figure_label(name)));
}

// Sizes a chart so that its legend takes no room from its data.
inline void fit_legend(Plot& plot) {
  plot.width = 400 + (plot.legend_columns() == 0 ? 20 : 50 + 8 * static_cast<int>(plot.legend_columns()));
  plot.height = 380;
}

// " It shows 6 leading methods of 30.", or "" if all are.
inline std::string shown_note(std::size_t shown, std::size_t all) {
  if (shown >= all) return {};
  return " It shows " + counted(shown, "leading method") + " of " + std::to_string(all) + '.';
}

}  // namespace cleave
