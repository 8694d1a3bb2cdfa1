#include "analysis/score_cells.hpp"

#include <fmt/core.h>

#include <array>

namespace cleave {

void ScoreCells::note_dataset(const Board& board, std::size_t metric) {
  const PlannedDataset& data = board.data();
  if (is_resubstitution(data)) {
    notes_.insert("Resubstitution tests on the training rows, so its scores are optimistic.");
  }
  if (is_leave_one_out(data)) notes_.insert("Leave-one-out scores are pooled over all the left-out rows.");
  if (board.plan().metrics[metric].traits.two_classes_only && data.classes.size() == 2) {
    notes_.insert(fmt::format("The positive class of {} is '{}'.", data.family, data.classes.back()));
  }
}

Cell ScoreCells::cell(const Board& board, std::size_t method, std::size_t metric) {
  note_dataset(board, metric);
  const SeriesSummary& summary = board.summary(method);
  if (!summary.complete()) return metric == board.metric() ? Cell(status_word(summary)) : Cell();
  const Score score = board.score(method, metric);
  if (!score.exists()) {
    const PlannedMetric& undefined = board.plan().metrics[metric];
    notes_.insert(
        undefined.traits.ranks_rows
            ? fmt::format("n/a: {} ranks one model's scores, and no fold holds the classes to rank. "
                          "Use kfold, with fewer folds if need be.",
                          undefined.name)
            : "n/a: the metric is undefined there, as log_loss is for a method without probabilities.");
    return "n/a";
  }
  const bool optimistic = metric == board.metric() && board.is_optimistic(method);
  if (score.stands_in) notes_.insert("* Pooled over the folds, since the metric is undefined on some folds.");
  if (optimistic) {
    notes_.insert("† The best point of a grid: chosen on the test rows, so optimistic. Tuning is not.");
  }
  constexpr std::array<std::string_view, 4> marks = {"", "*", "†", "*†"};
  widest_sd_ = std::fmax(widest_sd_, score.sd);
  return Estimate{score.value, std::isnan(score.sd) ? std::nullopt : std::optional(score.sd),
                  board.is_best(method, metric), marks[(score.stands_in ? 1 : 0) + (optimistic ? 2 : 0)]};
}

void ScoreCells::finish(TextTable& table) const {
  table.notes.insert(table.notes.begin(), notes_.begin(), notes_.end());
  table.decimals = widest_sd_ > 0 && widest_sd_ < 0.01 ? 4 : 3;
  table.folds_columns = true;
}

}  // namespace cleave
