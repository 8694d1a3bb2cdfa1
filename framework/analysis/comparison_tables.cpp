#include "analysis/comparison_tables.hpp"

#include "analysis/comparison_data.hpp"
#include "analysis/conclusions.hpp"
#include "output/text.hpp"

#include <fmt/core.h>

namespace cleave {
namespace {

using Caveat = PairResult::Caveat;

constexpr std::size_t most_pairs_shown = 10;

Cell estimate_cell(double value, std::string_view mark = {}) {
  return std::isnan(value) ? Cell() : Cell(Estimate{.value = value, .mark = mark});
}

Cell probability_cell(double value) { return std::isnan(value) ? Cell() : Cell(Probability{value}); }

std::string_view mark_of(Caveat caveat) {
  return caveat == Caveat::below_chance ? "*" : caveat == Caveat::equal_differences ? "†" : "";
}

bool shows_interval(PairTest test) { return test == PairTest::corrected_t || !words_for(test).counts_wins; }

std::vector<Cell> pair_row(const Board& board, const PairResult& pair, PairTest test) {
  std::vector<Cell> row = {board.name(pair.a), board.name(pair.b),
                           estimate_cell(pair.difference, mark_of(pair.caveat))};
  if (shows_interval(test)) {
    row.insert(row.end(), {estimate_cell(pair.interval.low), estimate_cell(pair.interval.high)});
  } else {
    row.insert(row.end(), {static_cast<std::int64_t>(pair.a_wins), static_cast<std::int64_t>(pair.b_wins)});
  }
  row.insert(row.end(), {Probability{pair.p}, Probability{pair.p_holm}});
  if (test == PairTest::corrected_t) {
    for (const double value : {pair.a_better, pair.equivalent, pair.b_better})
      row.push_back(probability_cell(value));
  }
  return row;
}

std::string scope_note(const Board& board, const PairFamily& family) {
  if (family.scope == PairFamily::Scope::reference)
    return fmt::format("Holm's correction covers the pairs of {}.", board.name(family.methods.front()));
  return fmt::format("{} covers all {} pairs; `cleave compare --all-pairs` shows them.",
                     family.scope == PairFamily::Scope::best
                         ? "With this many methods, p Holm is Bonferroni's upper bound. It"
                         : "Holm's correction",
                     family.possible_pairs());
}

TextTable pairs_table(std::string title, const Board& board, const PairFamily& family, bool all_pairs) {
  const bool by_interval = shows_interval(family.test);
  TextTable table{
      std::move(title),
      {"a", "b", "a - b", by_interval ? "from" : "a wins", by_interval ? "to" : "b wins", "p", "p Holm"}};
  if (family.test == PairTest::corrected_t) table.header.insert(table.header.end(), {"P(a)", "P(=)", "P(b)"});
  const auto shown = all_pairs || family.pairs.size() <= most_pairs_shown ? std::span(family.pairs)
                                                                          : family.pairs_of_first();
  for (const PairResult& pair : shown) table.rows.push_back(pair_row(board, pair, family.test));
  if (has_caveat(shown, Caveat::below_chance)) {
    table.notes.emplace_back(
        "* The loser is below chance, because leaving rows out tilts the training sets against their class. "
        "So p "
        "also asks whether the winner beats the best constant prediction.");
  }
  if (has_caveat(shown, Caveat::equal_differences)) {
    table.notes.push_back(
        fmt::format("† The difference does not vary, so p is from the sign test over {}.",
                    family.test == PairTest::corrected_t ? "one repeat's folds" : "the rarest class"));
  }
  if (shown.size() < family.possible_pairs()) table.notes.push_back(scope_note(board, family));
  return table;
}

std::string column_legend(PairTest test, double rope) {
  if (test == PairTest::mcnemar) return "A method wins a row that it alone classifies correctly.";
  if (test == PairTest::sign_flip)
    return "A method wins a group, or else a weighted row, of which it classifies more correctly.";
  std::string legend = "From and to give the difference's 95% interval.";
  if (test != PairTest::corrected_t) return legend;
  return fmt::format(
      "{} P(a), P(=) and P(b) are the probabilities that a is better, that the two lie within {} of each "
      "other, and that b is better.",
      legend, rope);
}

TextTable ranks_table(const Comparison& comparison) {
  const Ranking& ranking = comparison.ranking;
  const Board& board = comparison.first_board();
  TextTable table{
      .title = fmt::format("Across {} datasets: ranks in {}", ranking.datasets.size(), board.metric_name()),
      .header = {"method", "mean rank"},
      .notes = ranking.notes,
      .decimals = 2,
      .label = fmt::format("{} {} ranks", board.plan().experiment, board.metric_name())};
  for (const RankedMethod& ranked : ranking.methods) {
    table.rows.push_back({board.name(ranked.method),
                          Estimate{ranked.mean_rank, {}, ranked.mean_rank == ranking.methods[0].mean_rank}});
  }
  table.notes.insert(table.notes.begin(),
                     fmt::format("Friedman's test: {}. Nemenyi's critical difference at {}: {:.2f}.",
                                 p_phrase(ranking.friedman_p), significance, comparison.critical_difference));
  return table;
}

}  // namespace

TextTable dataset_pairs_table(const DatasetComparison& dataset, const ComparisonOptions& options) {
  const Board& board = *dataset.board;
  TextTable table = pairs_table(fmt::format("{}: {}{}, {} ({})", board.data().name, board.metric_name(),
                                            board.higher_is_better() ? "" : " (lower is better)",
                                            words_for(dataset.test).name, board.data().validation),
                                board, dataset, options.all_pairs);
  table.label =
      fmt::format("{} {} {} pairs", board.plan().experiment, board.data().name, board.metric_name());
  table.notes.insert(table.notes.begin(), column_legend(dataset.test, options.rope));
  for (const std::string& line : dataset.left_out) table.notes.push_back("Left out " + line);
  if (board.plan().metrics[board.metric()].traits.two_classes_only) {
    table.notes.push_back(fmt::format("The positive class is '{}'.", board.data().classes.back()));
  }
  for (const std::string& caution : board.data().cautions) table.notes.push_back(sentence(caution));
  return table;
}

TextTable across_pairs_table(const Comparison& comparison) {
  const std::size_t datasets = comparison.ranking.datasets.size();
  const Board& board = comparison.first_board();
  const PairFamily& across = comparison.across;
  TextTable table = pairs_table(
      fmt::format("Across {} datasets: {}, {}", datasets, board.metric_name(), words_for(across.test).name),
      board, across, comparison.options.all_pairs);
  table.label = fmt::format("{} {} pairs", board.plan().experiment, board.metric_name());
  if (!across.may_differ) {
    table.notes.push_back(fmt::format("Friedman's test finds no difference ({}), so no pair is significant.",
                                      p_phrase(comparison.ranking.friedman_p)));
  }
  if (std::string limit = too_few_datasets(comparison); !limit.empty())
    table.notes.push_back(std::move(limit));
  return table;
}

void print_comparison(std::ostream& out, const Comparison& comparison, TableFormat format) {
  if (format == TableFormat::csv) return print_comparison_csv(out, comparison);
  if (format == TableFormat::json) return print_comparison_json(out, comparison);
  std::vector<TextTable> tables;
  for (const DatasetComparison& dataset : comparison.datasets) {
    if (!dataset.pairs.empty()) tables.push_back(dataset_pairs_table(dataset, comparison.options));
  }
  if (!comparison.across.pairs.empty()) {
    tables.push_back(ranks_table(comparison));
    tables.push_back(across_pairs_table(comparison));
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
