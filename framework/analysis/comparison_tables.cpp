#include "analysis/comparison_tables.hpp"

#include "analysis/comparison_data.hpp"
#include "analysis/conclusions.hpp"

#include <fmt/core.h>

namespace cleave {
namespace {

constexpr std::size_t most_pairs_shown = 10;

std::vector<Cell> pair_row(const Board& board, const PairResult& pair, PairTest test) {
  const bool by_t = test == PairTest::corrected_t;
  std::vector<Cell> row = {board.name(pair.a), board.name(pair.b), Estimate{pair.difference}};
  if (by_t) {
    row.insert(row.end(), {Estimate{pair.interval.low}, Estimate{pair.interval.high}});
  } else {
    row.insert(row.end(), {static_cast<std::int64_t>(pair.a_wins), static_cast<std::int64_t>(pair.b_wins)});
  }
  row.insert(row.end(), {Probability{pair.p}, Probability{pair.p_holm}});
  if (by_t)
    row.insert(row.end(),
               {Probability{pair.a_better}, Probability{pair.equivalent}, Probability{pair.b_better}});
  return row;
}

TextTable pairs_table(std::string title, const Board& board, const PairFamily& family, bool all_pairs) {
  TextTable table{std::move(title), {"a", "b", "a - b", "a wins", "b wins", "p", "p Holm"}};
  if (family.test == PairTest::corrected_t) {
    table.header = {"a", "b", "a - b", "from", "to", "p", "p Holm", "P(a)", "P(=)", "P(b)"};
  }
  const bool shows_all = all_pairs || family.pairs.size() <= most_pairs_shown;
  for (const PairResult& pair : shows_all ? std::span(family.pairs) : family.pairs_of_best()) {
    table.rows.push_back(pair_row(board, pair, family.test));
  }
  if (!shows_all) {
    table.notes.push_back(
        fmt::format("Holm's correction covers all {} pairs; `cleave compare --all-pairs` shows them.",
                    family.pairs.size()));
  }
  return table;
}

std::string column_legend(PairTest test, double rope) {
  if (test == PairTest::mcnemar) return "A method wins a row that it alone classifies correctly.";
  if (test == PairTest::sign_flip) return "A method wins a group in which it classifies more rows correctly.";
  return fmt::format(
      "From and to give the difference's 95% interval. P(a), P(=) and P(b) are the probabilities that a is "
      "better, that "
      "the two lie within {} of each other, and that b is better.",
      rope);
}

}  // namespace

TextTable dataset_pairs_table(const DatasetComparison& dataset, double rope, bool all_pairs) {
  const Board& board = *dataset.board;
  TextTable table = pairs_table(fmt::format("{}: {}{}, {} ({})", board.data().name, board.metric_name(),
                                            board.higher_is_better() ? "" : " (lower is better)",
                                            test_name(dataset.test), board.data().validation),
                                board, dataset, all_pairs);
  table.notes.insert(table.notes.begin(), column_legend(dataset.test, rope));
  for (const std::string& line : dataset.left_out) table.notes.push_back("Left out " + line);
  if (board.plan().metrics[board.metric()].traits.two_classes_only) {
    table.notes.push_back(fmt::format("The positive class is '{}'.", board.data().classes.back()));
  }
  return table;
}

TextTable across_pairs_table(const Comparison& comparison, bool all_pairs) {
  const std::size_t datasets = comparison.ranking.datasets;
  const Board& board = comparison.first_board();
  TextTable table = pairs_table(
      fmt::format("Across {} datasets: {}, {}", datasets, board.metric_name(), test_name(PairTest::wilcoxon)),
      board, comparison.across, all_pairs);
  // Winning on all n datasets gives p = 2 / 2^n, which Holm's correction multiplies by the number of pairs.
  const double needed =
      std::floor(std::log2(2 * static_cast<double>(comparison.across.pairs.size()) / significance)) + 1;
  if (static_cast<double>(datasets) < needed) {
    table.notes.push_back(fmt::format(
        "With this many methods, the test cannot reach {} on fewer than {} datasets.", significance, needed));
  }
  return table;
}

TextTable ranks_table(const Comparison& comparison) {
  const Ranking& ranking = comparison.ranking;
  const Board& board = comparison.first_board();
  TextTable table{
      .title = fmt::format("Across {} datasets: ranks in {}", ranking.datasets, board.metric_name()),
      .header = {"method", "mean rank"},
      .notes = ranking.notes,
      .decimals = 2};
  for (const RankedMethod& ranked : ranking.methods) {
    table.rows.push_back({board.name(ranked.method),
                          Estimate{ranked.mean_rank, {}, ranked.mean_rank == ranking.methods[0].mean_rank}});
  }
  table.notes.insert(table.notes.begin(),
                     fmt::format("Friedman's test: {}. Nemenyi's critical difference at {}: {:.2f}.",
                                 p_phrase(ranking.friedman_p), significance, comparison.critical_difference));
  return table;
}

void print_comparison(std::ostream& out, const Comparison& comparison, bool all_pairs, TableFormat format) {
  if (format == TableFormat::csv) return print_comparison_csv(out, comparison);
  if (format == TableFormat::json) return print_comparison_json(out, comparison);
  std::vector<TextTable> tables;
  for (const DatasetComparison& dataset : comparison.datasets) {
    if (!dataset.pairs.empty()) tables.push_back(dataset_pairs_table(dataset, comparison.rope, all_pairs));
  }
  if (!comparison.across.pairs.empty()) {
    tables.push_back(ranks_table(comparison));
    tables.push_back(across_pairs_table(comparison, all_pairs));
  } else if (comparison.datasets.size() > 1) {
    std::vector<std::string>& notes = tables.back().notes;
    notes.emplace_back("A test across datasets needs two methods with scores on two independent datasets.");
    notes.insert(notes.end(), comparison.ranking.notes.begin(), comparison.ranking.notes.end());
  }
  print_tables(out, tables, format);
  for (const std::string& conclusion : all_conclusions(comparison)) {
    out << '\n';
    print_paragraph(out, conclusion, format);
  }
}

}  // namespace cleave
