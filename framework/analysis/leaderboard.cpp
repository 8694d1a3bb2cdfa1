#include "analysis/leaderboard.hpp"

#include "analysis/ranking.hpp"
#include "analysis/remarks.hpp"
#include "analysis/score_cells.hpp"
#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>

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

void add_interval_column(TextTable& table, const Board& board) {
  const auto has_interval = [&](std::size_t method) { return board.interval(method).has_value(); };
  if (std::none_of(board.order().begin(), board.order().end(), has_interval)) return;
  add_column(table, board, "95% interval", [&](std::size_t method) {
    const auto interval = board.interval(method);
    return interval ? Cell(fmt::format("{:.3f} to {:.3f}", interval->low, interval->high)) : Cell();
  });
}

void add_chance_column(TextTable& table, const Board& board) {
  add_column(table, board, "p (chance)", [&](std::size_t method) {
    const double p = board.reader().permutation_tests(board.series(method))[board.metric()].p;
    if (!std::isnan(p)) return Cell(Probability{p});
    return board.score(method).exists() ? Cell("incomplete") : Cell();
  });
  table.notes.push_back(fmt::format("p (chance) tests {} against {} of the labels.", board.metric_name(),
                                    counted(board.plan().permutations, "permutation")));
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

TextTable leaderboard_table(const Board& board, bool with_intervals) {
  TextTable table{board.data().name + ": " + dataset_description(board.data()), {}};
  table.rows.resize(board.order().size());
  ScoreCells cells;
  const auto add_metric = [&](std::size_t metric) {
    add_column(table, board, board.plan().metrics[metric].name,
               [&](std::size_t method) { return cells.cell(board, method, metric); });
  };
  add_column(table, board, "method", [&](std::size_t method) { return board.name(method); });
  add_metric(board.metric());
  if (with_intervals) add_interval_column(table, board);
  if (board.plan().permutations > 0) add_chance_column(table, board);
  for (std::size_t metric = 0; metric < board.plan().metrics.size(); ++metric) {
    if (metric != board.metric()) add_metric(metric);
  }
  add_column(table, board, "fit (ms)", [&](std::size_t method) {
    return board.summary(method).done == 0
               ? Cell()
               : Cell(Estimate{.value = 1000 * board.seconds_per_fit(method), .decimals = 3});
  });
  cells.finish(table);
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
  if (order.size() > std::max(most_method_columns, boards.size())) transpose(table, "method");
  return table;
}

}  // namespace cleave
