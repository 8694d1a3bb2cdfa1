// The figures from which a cut is chosen, and probabilities are trusted.

#include "analysis/curves.hpp"
#include "analysis/remarks.hpp"
#include "analysis/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace cleave {
namespace {

constexpr std::size_t curve_steps = 400;
constexpr std::size_t most_curve_methods = 6;
constexpr std::size_t most_curve_classes = 10;

// One method's first repeat, seen from one class.
struct Curve {
  std::string name;
  std::size_t target = 1;
  Outcomes all;
  std::span<const Outcomes> folds;
  std::map<std::size_t, double> cuts;  // by fold, if the method chose any
};

struct Marks {
  std::vector<PlotPoint> line;  // empty if there is nothing to show
  std::vector<PlotPoint> cuts{};
};

struct CurveKind {
  const char* name;
  const char* x;
  const char* y;
  const char* on_lines;  // a sentence of the caption, where there are several folds
  const char* on_cuts;
  Marks (*marks_of)(const Curve&);
  bool of_probabilities = false;
  bool has_diagonal = true;
};

void add_steps(std::vector<PlotPoint>& line, const std::vector<double>& heights) {
  for (std::size_t step = 0; step < heights.size(); ++step)
    line.push_back({static_cast<double>(step) / curve_steps, heights[step]});
}

Marks roc_marks(const Curve& curve) {
  const std::size_t k = curve.target;
  const std::vector<double> rates = mean_roc(curve.folds, k, curve_steps);
  if (rates.empty()) return {};
  Marks marks{{{0, 0}}};
  add_steps(marks.line, rates);
  for (const auto& [index, cut] : curve.cuts) {
    const Outcomes& fold = curve.folds[index];
    marks.cuts.push_back({(fold.chosen[k] - fold.correct[k]) / (fold.total - fold.actual[k]),
                          fold.correct[k] / fold.actual[k]});
  }
  return marks;
}

Marks precision_marks(const Curve& curve) {
  const std::size_t k = curve.target;
  Marks marks;
  add_steps(marks.line, mean_precision(curve.folds, k, curve_steps));
  for (const auto& [index, cut] : curve.cuts) {
    const Outcomes& fold = curve.folds[index];
    marks.cuts.push_back({fold.correct[k] / fold.actual[k], fold.correct[k] / fold.chosen[k]});
  }
  return marks;
}

// A later stage may have put the scores on another scale than the cut's.
bool decides_at(const Outcomes& fold, double cut) {
  const std::vector<double> odds = evidence_for(fold, 1);
  for (std::size_t row = 0; row < odds.size(); ++row) {
    if ((odds[row] > cut) != (fold.predicted[row] == 1) && std::abs(odds[row] - cut) > 1e-6) return false;
  }
  return true;
}

Marks calibration_marks(const Curve& curve) {
  Marks marks;
  for (const CalibrationBin& bin : calibration_bins(curve.all, curve.target))
    marks.line.push_back({bin.predicted, bin.observed});
  for (const auto& [index, cut] : curve.cuts) {
    if (!decides_at(curve.folds[index], cut)) return {marks.line};
    marks.cuts.push_back({1 / (1 + std::exp(-cut)), 0});
  }
  return marks;
}

std::map<std::size_t, double> first_repeats_cuts(const Board& board, std::size_t method) {
  std::map<std::size_t, double> cuts;
  board.reader().for_each_result(board.series(method), Reader::With::diagnostics,
                                 [&](const Batch& batch, const Result& result) {
                                   for (const auto& [fold, diagnostic] : result.diagnostics) {
                                     const auto* cut = std::get_if<double>(&diagnostic.value);
                                     if (batch.repeat == 1 && diagnostic.key == cut_key && cut != nullptr)
                                       cuts[fold - 1] = *cut;
                                   }
                                 });
  return cuts;
}

class CurvePlot {
 public:
  CurvePlot(const Board& board, const CurveKind& kind) : board_(board), kind_(kind) {
    plot_.title = figure_label(board.data().name);
    if (kind.has_diagonal)
      plot_.line(std::vector<PlotPoint>{{0, 0}, {1, 1}}, {.colour = grey_colour, .dashed = true});
  }

  std::size_t curves() const { return curves_; }

  // With two classes, the method's curve; with more, one for each class.
  void add_method(std::size_t method) {
    const std::optional<Predictions> repeat = board_.reader().predictions(board_.series(method), 1);
    if (!repeat || repeat->scores.empty() || (kind_.of_probabilities && !repeat->log_probabilities)) return;
    const std::vector<std::string>& classes = board_.data().classes;
    const Outcomes all = outcomes_of(*repeat, classes.size(), {}, 0, repeat->truth.size());
    const std::vector<Outcomes> folds = outcomes_by_fold(*repeat, classes.size(), {});
    if (classes.size() == 2) {
      add({board_.name(method), 1, all, folds, first_repeats_cuts(board_, method)});
      subject_ = fmt::format("for the class '{}'", classes[1]);
      return;
    }
    const std::size_t shown = std::min(classes.size(), most_curve_classes);
    for (std::size_t k = 0; k < shown; ++k) add({classes[k], k, all, folds, {}});
    subject_ = fmt::format("of {}, for each {} against the rest", board_.name(method),
                           shown < classes.size() ? fmt::format("of the first {} classes", shown) : "class");
  }

  Figure figure(const std::string& note) {
    const PlannedDataset& data = board_.data();
    // A rare class's probabilities would fill only a corner.
    const double top = kind_.of_probabilities ? std::clamp(1.1 * highest_, 0.01, 1.0) : 1;
    plot_.x = {.label = kind_.x, .range = {{-0.02 * top, 1.02 * top}}, .grid = true};
    plot_.y = {.label = kind_.y, .range = plot_.x.range, .grid = true};
    fit_legend(plot_);
    return {fmt::format("{} {}", data.name, kind_.name),
            fmt::format("{} curves {}{}.{}{}{}", kind_.name, subject_,
                        data.repeats > 1 ? ", in the first repeat" : "", data.folds > 1 ? kind_.on_lines : "",
                        has_cuts_ ? kind_.on_cuts : "", note),
            std::move(plot_)};
  }

 private:
  void add(const Curve& curve) {
    const Marks marks = kind_.marks_of(curve);
    if (marks.line.empty()) return;
    const Colour colour = palette(curves_);
    plot_.line(
        marks.line,
        {.colour = colour, .legend = figure_label(curve.name), .size = 2, .dashed = curves_ >= palette_size});
    if (kind_.of_probabilities) plot_.points(marks.line, {.colour = colour, .size = 0.8});
    plot_.points(marks.cuts, {.colour = colour, .marker = 1, .size = 1.2, .opacity = 0.7});
    for (const auto* points : {&marks.line, &marks.cuts}) {
      for (const PlotPoint& point : *points) highest_ = std::max({highest_, point.x, point.y});
    }
    has_cuts_ = has_cuts_ || !marks.cuts.empty();
    ++curves_;
  }

  const Board& board_;
  const CurveKind& kind_;
  Plot plot_;
  std::string subject_;
  std::size_t curves_ = 0;
  double highest_ = 0;
  bool has_cuts_ = false;
};

Figures curve_figures(const Board& board, const CurveKind& kind) {
  if (!board.plan().keeps_scores) return {};
  const bool has_two_classes = board.data().classes.size() == 2;
  CurvePlot plot(board, kind);
  bool is_full = false;
  for (const std::size_t method : board.leaders(most_figure_rows)) {
    is_full = plot.curves() >= (has_two_classes ? most_curve_methods : 1);
    if (is_full) break;
    plot.add_method(method);
  }
  if (plot.curves() == 0) return {};
  return {plot.figure(is_full && has_two_classes ? shown_note(plot.curves(), board.leaders().size()) : "")};
}

constexpr const char* mean_of_folds = " A curve is the mean of the folds' own.";
constexpr const char* cuts_as_points = " A triangle is where a fold's chosen cut put its test rows.";

}  // namespace

Figures roc_figures(const Board& board) {
  return curve_figures(
      board, {"ROC", "false positive rate", "true positive rate", mean_of_folds, cuts_as_points, roc_marks});
}

Figures precision_recall_figures(const Board& board) {
  return curve_figures(board, {.name = "Precision-recall",
                               .x = "recall",
                               .y = "precision",
                               .on_lines = mean_of_folds,
                               .on_cuts = cuts_as_points,
                               .marks_of = precision_marks,
                               .has_diagonal = false});
}

Figures calibration_figures(const Board& board) {
  return curve_figures(board, {.name = "Calibration",
                               .x = "predicted probability",
                               .y = "observed share",
                               .on_lines = " A dot is a bin of test rows from all the folds.",
                               .on_cuts = " A triangle is a fold's chosen cut.",
                               .marks_of = calibration_marks,
                               .of_probabilities = true});
}

}  // namespace cleave
