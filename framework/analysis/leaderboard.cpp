#include "analysis/leaderboard.hpp"

#include "analysis/ranking.hpp"
#include "analysis/remarks.hpp"
#include "analysis/score_cells.hpp"
#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cleave {
namespace {

// More methods than this side by side overflow a page.
constexpr std::size_t most_method_columns = 5;

template <class CellOf>
void add_column(TextTable& table, const Board& board, std::string header, const CellOf& cell_of) {
  table.header.push_back(std::move(header));
  for (std::size_t row = 0; row < table.rows.size(); ++row)
    table.rows[row].push_back(cell_of(board.order()[row]));
}

void add_interval_column(TextTable& table, const Board& board, const ScoreIntervals& intervals) {
  if (std::none_of(intervals.begin(), intervals.end(), [](const auto& known) { return known.has_value(); }))
    return;
  add_column(table, board, "95% interval", [&](std::size_t method) {
    const std::optional<Interval>& interval = intervals[method];
    return interval ? Cell(fmt::format("{:.3f} to {:.3f}", interval->low, interval->high)) : Cell();
  });
}

void add_chance_column(TextTable& table, const Board& board) {
  if (const std::string& reason = board.data().no_permutations; !reason.empty()) {
    table.notes.push_back(sentence("there is no permutation test: " + reason));
    return;
  }
  add_column(table, board, "p (chance)", [&](std::size_t method) {
    const double p = board.reader().permutation_tests(board.series(method))[board.metric()].p;
    if (!std::isnan(p)) return Cell(Probability{p});
    return board.score(method).exists() ? Cell("incomplete") : Cell();
  });
  table.notes.push_back(fmt::format("p (chance) tests {} against {} of the labels.", board.metric_name(),
                                    counted(board.plan().permutations, "permutation")));
}

void add_time_column(TextTable& table, const Board& board) {
  add_column(table, board, "fit (ms)", [&](std::size_t method) {
    return board.summary(method).done == 0
               ? Cell()
               : Cell(Estimate{.value = 1000 * board.seconds_per_fit(method), .decimals = 3});
  });
}

// "Classes: no (500) and yes (268). Tested on 768 rows."
std::string rows_note(const PlannedDataset& data) {
  std::vector<std::string> classes;
  for (std::size_t k = 0; k < data.classes.size(); ++k)
    classes.push_back(fmt::format("{} ({})", shortened(data.classes[k], 40), data.class_rows[k]));
  const auto tested = static_cast<std::size_t>(std::llround(data.test_rows * data.folds));
  return fmt::format("Classes: {}. Tested on {}{}{}.", listed(classes, 10), counted(tested, "row"),
                     data.repeats > 1 ? " in each repeat" : "",
                     data.weighted ? ", which count by their weights" : "");
}

void add_tuning_notes(TextTable& table, const Board& board) {
  std::map<std::string, std::vector<std::string>> methods_by_metric;
  for (const std::size_t method : board.order()) {
    const std::string& metric = board.series(method).series().tuned_for;
    if (!metric.empty()) methods_by_metric[metric].push_back(board.name(method));
  }
  for (const auto& [metric, methods] : methods_by_metric) {
    table.notes.push_back(fmt::format("Tuning optimised {}{}.", metric,
                                      methods_by_metric.size() > 1 ? " for " + listed(methods) : ""));
  }
}

void transpose(TextTable& table, std::string corner) {
  std::vector<std::vector<Cell>> rows;
  for (std::size_t column = 1; column < table.header.size(); ++column) {
    rows.push_back({table.header[column]});
    for (const auto& row : table.rows) rows.back().push_back(row[column]);
  }
  table.header = {std::move(corner)};
  for (const auto& row : table.rows) table.header.push_back(std::get<std::string>(row.front()));
  table.rows = std::move(rows);
}

// The ranked methods, then the others in the config's order.
std::vector<std::size_t> overview_order(const Ranking& ranking, std::size_t methods) {
  std::vector<std::size_t> order;
  std::vector<bool> ranked(methods);
  for (const RankedMethod& entry : ranking.methods) {
    order.push_back(entry.method);
    ranked[entry.method] = true;
  }
  for (std::size_t method = 0; method < methods; ++method) {
    if (!ranked[method]) order.push_back(method);
  }
  return order;
}

}  // namespace

std::string dataset_description(const PlannedDataset& data) {
  const std::string groups = data.groups.empty() ? "" : " in " + counted(data.groups.size(), "group");
  return fmt::format("{}{}, {}, {} classes; {}", counted(data.rows, "row"), groups,
                     counted(data.features, "feature"), data.classes.size(), data.validation);
}

TextTable leaderboard_table(const Board& board, const ScoreIntervals& intervals, TableFormat format) {
  TextTable table{board.data().name + ": " + dataset_description(board.data()), {}};
  table.label = board.plan().experiment + ' ' + board.data().name + " leaderboard";
  table.rows.resize(board.order().size());
  ScoreCells cells;
  const auto add_metric = [&](std::size_t metric) {
    add_column(table, board, board.plan().metrics[metric].name,
               [&](std::size_t method) { return cells.cell(board, method, metric); });
  };
  add_column(table, board, "method", [&](std::size_t method) { return board.name(method); });
  add_metric(board.metric());
  add_interval_column(table, board, intervals);
  if (board.plan().permutations > 0) add_chance_column(table, board);
  for (std::size_t metric = 0; metric < board.plan().metrics.size(); ++metric) {
    if (metric != board.metric()) add_metric(metric);
  }
  // Methods share their work, so these times are no figures for a paper.
  if (format != TableFormat::latex) add_time_column(table, board);
  cells.finish(table);
  if (format != TableFormat::table && !is_single_test(board.data()))
    table.notes.insert(table.notes.begin(), "Scores are mean ± sd over the folds.");
  table.notes.insert(table.notes.begin(), rows_note(board.data()));
  for (const std::string& caution : board.data().cautions) table.notes.push_back(sentence(caution));
  add_tuning_notes(table, board);
  RemarkList remarks;
  for (const std::size_t method : board.order())
    remarks.add(board.name(method), method_remark(board, method));
  for (std::string& line : remarks.lines()) table.notes.push_back(std::move(line));
  return table;
}

TextTable overview_table(std::span<const Board> boards) {
  const Board& first = boards.front();
  const Ranking ranking = rank_methods(boards);
  const std::vector<std::size_t> order = overview_order(ranking, first.plan().methods.size());
  const bool has_folds = std::any_of(boards.begin(), boards.end(),
                                     [](const Board& board) { return !is_single_test(board.data()); });
  TextTable table{fmt::format("{}: {}{}", first.plan().experiment, first.metric_name(),
                              has_folds ? ", mean ± sd over the folds" : ""),
                  {"dataset"}};
  table.label = first.plan().experiment + ' ' + first.metric_name();
  ScoreCells cells;
  for (const std::size_t method : order) table.header.push_back(first.name(method));
  for (const Board& board : boards) {
    std::vector<Cell>& row = table.rows.emplace_back(1, board.data().name);
    for (const std::size_t method : order) row.push_back(cells.cell(board, method, board.metric()));
  }
  if (!ranking.methods.empty()) {
    std::vector<Cell>& row = table.rows.emplace_back(1, "mean rank");
    for (const RankedMethod& entry : ranking.methods) {
      row.emplace_back(Estimate{.value = entry.mean_rank,
                                .best = entry.mean_rank == ranking.methods.front().mean_rank,
                                .decimals = 2});
    }
    row.resize(table.header.size());
    table.notes = ranking.notes;
  }
  cells.finish(table);
  RemarkList cautions;
  for (const Board& board : boards) {
    std::string text;
    for (const std::string& caution : board.data().cautions)
      text += (text.empty() ? "" : " ") + sentence(caution);
    cautions.add(board.data().name, text);
  }
  for (std::string& line : cautions.lines()) table.notes.push_back(std::move(line));
  if (order.size() > std::max(most_method_columns, boards.size())) transpose(table, "method");
  return table;
}

}  // namespace cleave
