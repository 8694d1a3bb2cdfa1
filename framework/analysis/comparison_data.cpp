#include "analysis/comparison_data.hpp"

#include "analysis/conclusions.hpp"
#include "output/json.hpp"
#include "output/table_formats.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace cleave {
namespace {

RecordWriter pair_writer(std::ostream& out, TableFormat format) {
  return {out,
          {"dataset", "a", "b", "difference", "p", "p_holm", "p_a_better", "p_equivalent", "p_b_better",
           "low", "high", "a_wins", "b_wins", "test", "metric", "note"},
          format};
}

PairResult reversed(PairResult pair) {
  std::swap(pair.a, pair.b);
  std::swap(pair.a_better, pair.b_better);
  std::swap(pair.a_wins, pair.b_wins);
  // Subtracting from 0 gives no negative zero.
  pair.difference = 0 - pair.difference;
  pair.interval = {0 - pair.interval.high, 0 - pair.interval.low};
  return pair;
}

void write_pairs(RecordWriter& writer, const Board& board, const Cell& dataset, const PairFamily& family) {
  constexpr std::array notes = {"", "identical", "equal_differences", "below_chance"};
  const TestWords& test = words_for(family.test);
  const auto wins = [&](std::size_t count) {
    return test.counts_wins ? Cell(static_cast<std::int64_t>(count)) : Cell();
  };
  // Pairs come by their methods' names, the earlier first.
  std::vector<std::size_t> places(family.pairs.empty() ? 0 : family.methods.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(
      places, {}, [&](std::size_t place) -> const std::string& { return board.name(family.methods[place]); });
  const auto write = [&](const PairResult& pair) {
    writer.write({dataset, board.name(pair.a), board.name(pair.b), pair.difference, pair.p, pair.p_holm,
                  pair.a_better, pair.equivalent, pair.b_better, pair.interval.low, pair.interval.high,
                  wins(pair.a_wins), wins(pair.b_wins), test.key, board.metric_name(),
                  notes[static_cast<std::size_t>(pair.caveat)]});
  };
  for (auto a = places.begin(); a != places.end(); ++a) {
    for (auto b = a + 1; b != places.end(); ++b) {
      const PairResult* pair = family.pair_at(std::min(*a, *b), std::max(*a, *b));
      if (pair != nullptr) write(*a < *b ? *pair : reversed(*pair));
    }
  }
}

void write_dataset_pairs(RecordWriter& writer, const Comparison& comparison) {
  for (const DatasetComparison& dataset : comparison.datasets) {
    write_pairs(writer, *dataset.board, dataset.board->data().name, dataset);
  }
}

Value refusals_of(const Comparison& comparison) {
  Value::List refusals;
  for (const DatasetComparison& dataset : comparison.datasets) {
    for (const std::string& reason :
         dataset.pairs.empty() ? std::vector{dataset.refusal} : dataset.left_out) {
      refusals.emplace_back(Value::Map{{"dataset", dataset.board->data().name}, {"reason", reason}});
    }
  }
  return refusals;
}

void print_scores_json(std::ostream& out, const Comparison& comparison) {
  RecordWriter writer(out << "\"scores\": ", {"dataset", "method", "score", "low", "high"},
                      TableFormat::json);
  for (const DatasetComparison& dataset : comparison.datasets) {
    const Board& board = *dataset.board;
    for (const std::size_t method : board.leaders()) {
      const Interval interval = dataset.intervals[method].value_or(Interval{no_value, no_value});
      writer.write(
          {board.data().name, board.name(method), board.score(method).value, interval.low, interval.high});
    }
  }
  writer.finish();
  out << ",\n";
}

void print_json_member(std::ostream& out, const char* key, const Value& value) {
  out << json_text(key) << ": " << json_text(value) << ",\n";
}

void print_across_json(std::ostream& out, const Comparison& comparison) {
  const Board& board = comparison.first_board();
  Value::Map ranks;
  for (const RankedMethod& ranked : comparison.ranking.methods)
    ranks.emplace_back(board.name(ranked.method), ranked.mean_rank);
  out << "\"across\": {\n";
  print_json_member(out, "datasets", comparison.ranking.datasets.size());
  print_json_member(out, "friedman_p", comparison.ranking.friedman_p);
  print_json_member(out, "mean_ranks", ranks);
  print_json_member(out, "critical_difference", comparison.critical_difference);
  print_json_member(out, "notes", list_value(comparison.ranking.notes));
  RecordWriter writer = pair_writer(out << "\"pairs\": ", TableFormat::json);
  write_pairs(writer, board, {}, comparison.across);
  writer.finish();
  out << "},\n";
}

}  // namespace

void print_comparison_csv(std::ostream& out, const Comparison& comparison) {
  RecordWriter writer = pair_writer(out, TableFormat::csv);
  write_dataset_pairs(writer, comparison);
  write_pairs(writer, comparison.first_board(), {}, comparison.across);
}

void print_comparison_json(std::ostream& out, const Comparison& comparison) {
  out << "{\n";
  print_json_member(out, "experiment", comparison.first_board().plan().experiment);
  print_json_member(out, "metric", comparison.first_board().metric_name());
  print_json_member(out, "rope", comparison.options.rope);
  RecordWriter writer = pair_writer(out << "\"pairs\": ", TableFormat::json);
  write_dataset_pairs(writer, comparison);
  writer.finish();
  out << ",\n";
  print_scores_json(out, comparison);
  print_json_member(out, "refused", refusals_of(comparison));
  if (!comparison.across.pairs.empty()) print_across_json(out, comparison);
  out << "\"conclusions\": " << json_text(list_value(all_conclusions(comparison))) << "\n}\n";
}

}  // namespace cleave
