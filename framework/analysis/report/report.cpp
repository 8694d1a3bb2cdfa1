#include "analysis/report/report.hpp"

#include "analysis/comparison_tables.hpp"
#include "analysis/conclusions.hpp"
#include "analysis/leaderboard.hpp"
#include "analysis/report/appendix.hpp"

#include <fmt/core.h>

#include <utility>

namespace cleave {
namespace {

constexpr std::size_t most_illustrated_datasets = 24;
constexpr std::size_t most_open_datasets = 6;

void add_conclusion(Page& page, std::span<const Board> boards, const Comparison& comparison) {
  page.section("Conclusion");
  std::vector<std::string> sentences = all_conclusions(comparison);
  if (!comparison.across.pairs.empty() || sentences.size() == 1) {
    page.highlight(sentences.back());
    sentences.pop_back();
  }
  if (sentences.size() <= most_open_datasets || comparison.across.pairs.empty()) page.list(sentences);
  std::size_t unfinished = 0;
  for (const Board& board : boards) {
    for (const std::size_t method : board.order()) {
      if (board.summary(method).failed + board.summary(method).missing > 0) ++unfinished;
    }
  }
  if (unfinished > 0) {
    page.paragraph(fmt::format("This leaves out {} that failed or did not finish: see Failures.",
                               counted(unfinished, "score")));
  }
}

Figures of_kind(FigureKind kind, Figures figures) {
  for (Figure& figure : figures) figure.kind = kind;
  return figures;
}

void add_tests(Page& page, TextTable pairs) {
  page.begin_folded(std::exchange(pairs.title, {}), pairs.rows.size() <= 10);
  page.table(pairs);
  page.end_folded();
}

void add_overview(Page& page, std::span<const Board> boards, const Comparison& comparison) {
  page.section("Overview");
  page.figures(of_kind(FigureKind::ranks, rank_figures(comparison)));
  page.figures(of_kind(FigureKind::learning, learning_curve_figures(boards)));
  page.table(overview_table(boards));
  if (!comparison.across.pairs.empty()) add_tests(page, across_pairs_table(comparison));
}

void add_dataset_figures(Page& page, const DatasetComparison& dataset) {
  const Board& board = *dataset.board;
  Figures figures;
  const auto add = [&figures](FigureKind kind, Figures more) {
    for (Figure& figure : of_kind(kind, std::move(more))) figures.push_back(std::move(figure));
  };
  add(FigureKind::scores, score_figures(board, dataset.intervals));
  add(FigureKind::fit_time, cost_figures(board));
  add(FigureKind::roc, roc_figures(board));
  add(FigureKind::precision_recall, precision_recall_figures(board));
  add(FigureKind::calibration, calibration_figures(board));
  add(FigureKind::grid, grid_figures(board));
  add(FigureKind::features, feature_figures(board));
  add(FigureKind::path, path_figures(board));
  page.figures(std::move(figures), true);
  Figures matrices = of_kind(FigureKind::confusion, confusion_figures(board));
  if (matrices.empty()) return;
  page.heading(matrices.size() < board.leaders().size() ? "Confusion matrices of the leaders"
                                                        : "Confusion matrices");
  page.figures(std::move(matrices));
}

void add_dataset(Page& page, const DatasetComparison& dataset, const ComparisonOptions& options,
                 bool illustrated) {
  const Board& board = *dataset.board;
  if (board.plan().datasets.size() > 1) page.paragraph(dataset_conclusion(dataset, options.rope));
  TextTable leaderboard = leaderboard_table(board, dataset.intervals);
  leaderboard.title.clear();
  page.table(leaderboard);
  if (!illustrated) return;
  add_dataset_figures(page, dataset);
  if (!dataset.pairs.empty()) add_tests(page, dataset_pairs_table(dataset, options));
  add_diagnostics(page, board);
}

}  // namespace

Page report_page(std::span<const Board> boards, const Comparison& comparison) {
  const Board& first = boards.front();
  const Plan& plan = first.plan();
  Page page(plan.experiment, fmt::format("{} on {}, ranked by {}{}", counted(plan.methods.size(), "method"),
                                         counted(boards.size(), "dataset"), first.metric_name(),
                                         first.higher_is_better() ? "" : " (lower is better)"));
  add_conclusion(page, boards, comparison);
  if (boards.size() > 1) add_overview(page, boards, comparison);
  page.section("Leaderboards");
  if (boards.size() > most_illustrated_datasets) {
    page.paragraph(fmt::format("The first {} datasets have figures and tests. Choose others with --datasets.",
                               most_illustrated_datasets));
  }
  for (std::size_t i = 0; i < boards.size(); ++i) {
    const PlannedDataset& data = boards[i].data();
    page.begin_panel(data.name + ": " + dataset_description(data), boards.size() <= most_open_datasets);
    add_dataset(page, comparison.datasets[i], comparison.options, i < most_illustrated_datasets);
    page.end_folded();
  }
  add_failures(page, boards);
  add_provenance(page, first.reader(), plan);
  return page;
}

}  // namespace cleave
