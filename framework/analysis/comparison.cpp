#include "analysis/comparison.hpp"

#include "analysis/remarks.hpp"
#include "analysis/selection.hpp"
#include "output/text.hpp"

#include <cleave/errors.hpp>
#include <cleave/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace cleave {
namespace {

// For each method, a number for each unit that a test pairs: a fold, a row, a group or a dataset.
using Evidence = std::vector<std::vector<double>>;

// Calls test(pair, differences) on every pair of the family's methods, then corrects for their number.
template <class Test>
void test_pairs(PairFamily& family, const Evidence& evidence, bool higher_is_better, const Test& test) {
  const std::size_t count = family.methods.size();
  family.pairs.resize(count * (count - 1) / 2);
  parallel_for(count - 1, [&](std::size_t a) {
    PairResult* pair = &family.pairs[a * (2 * count - a - 1) / 2];
    for (std::size_t b = a + 1; b < count; ++b, ++pair) {
      const std::vector<double> differences = differences_of(evidence[a], evidence[b]);
      pair->a = family.methods[a];
      pair->b = family.methods[b];
      for (const double difference : differences) {
        if (difference != 0) ++((difference > 0) == higher_is_better ? pair->a_wins : pair->b_wins);
      }
      test(*pair, differences);
    }
  });
  std::vector<double> p;
  p.reserve(family.pairs.size());
  for (const PairResult& pair : family.pairs) p.push_back(pair.p);
  p = holm(p);
  for (std::size_t i = 0; i < p.size(); ++i) family.pairs[i].p_holm = p[i];
}

// With few groups, repeats draw the same split again. A copy is no new evidence, so it is counted once.
std::vector<std::size_t> distinct_folds(const Board& board, std::size_t method) {
  const PlannedDataset& data = board.data();
  std::vector<std::size_t> folds(fold_count(data));
  std::iota(folds.begin(), folds.end(), 0);
  if (data.groups.empty()) return folds;
  std::set<Hash> seen;
  std::vector<bool> is_copy;
  for (std::uint32_t repeat = 1; repeat <= data.repeats; ++repeat) {
    const Predictions predictions = board.reader().predictions(board.series(method), repeat).value();
    std::span<const std::uint32_t> rows = predictions.rows;
    for (const std::size_t size : predictions.fold_sizes) {
      is_copy.push_back(!seen.insert(Hasher().add_array(rows.first(size)).digest()).second);
      rows = rows.subspan(size);
    }
  }
  std::erase_if(folds, [&](std::size_t fold) { return is_copy.at(fold); });
  return folds;
}

void test_folds(DatasetComparison& result, double rope) {
  const Board& board = *result.board;
  const std::vector<std::size_t> folds = distinct_folds(board, result.methods.front());
  if (folds.size() < 2) {
    result.refusal = "the groups are so few that every repeat tests the same rows; use leave_one_out";
    return;
  }
  Evidence evidence;
  for (const std::size_t method : result.methods) {
    const std::vector<double> values =
        std::move(board.reader().fold_values(board.series(method))[board.metric()]);
    std::vector<double>& kept = evidence.emplace_back();
    for (const std::size_t fold : folds) kept.push_back(values.at(fold));
  }
  const bool higher = board.higher_is_better();
  test_pairs(result, evidence, higher, [&](PairResult& pair, const std::vector<double>& differences) {
    const auto mean = CorrectedMean::of(differences, board.data().test_rows / board.data().train_rows);
    const RopeProbabilities chances = mean.probabilities(rope);
    pair.difference = mean.mean();
    pair.p = mean.p();
    pair.a_better = higher ? chances.above : chances.below;
    pair.equivalent = chances.within;
    pair.b_better = higher ? chances.below : chances.above;
    pair.interval = mean.interval();
  });
}

// The correct predictions in each group or, without groups, in each row.
std::vector<double> correct_counts(const Predictions& predictions, std::size_t groups) {
  std::vector<double> counts(groups > 0 ? groups : predictions.truth.size());
  for (std::size_t row = 0; row < predictions.truth.size(); ++row) {
    if (predictions.predicted[row] == predictions.truth[row])
      ++counts[groups > 0 ? predictions.groups[row] : row];
  }
  return counts;
}

void test_rows(DatasetComparison& result) {
  const Board& board = *result.board;
  const std::size_t groups = board.data().groups.size();
  Evidence evidence;
  double rows = 0;
  for (const std::size_t method : result.methods) {
    const Predictions predictions = board.reader().predictions(board.series(method), 1).value();
    evidence.push_back(correct_counts(predictions, groups));
    rows = static_cast<double>(predictions.truth.size());
  }
  result.test = groups > 0 ? PairTest::sign_flip : PairTest::mcnemar;
  test_pairs(result, evidence, true, [&](PairResult& pair, const std::vector<double>& differences) {
    pair.difference = std::accumulate(differences.begin(), differences.end(), 0.0) / rows;
    pair.p = groups > 0 ? sign_flip_p(std::vector<std::int64_t>(differences.begin(), differences.end()))
                        : mcnemar_p(pair.a_wins, pair.b_wins);
  });
}

std::string why_untestable(const Board& board) {
  if (is_resubstitution(board.data())) {
    return "resubstitution scores the training rows, which is optimistic and supports no test; use kfold";
  }
  if (is_single_test(board.data()) && board.metric_name() != "accuracy") {
    return fmt::format("{} supports a test of accuracy only; compare on accuracy, or use repeated kfold",
                       is_leave_one_out(board.data()) ? "leave-one-out" : "a single test set");
  }
  return {};
}

std::string why_left_out(const Board& board, std::size_t method) {
  if (!board.summary(method).complete()) return shortfall(board, method);
  const Score score = board.score(method);
  if (score.stands_in)
    return board.metric_name() + " is undefined on some folds; use fewer folds or another metric";
  if (!score.exists()) return board.metric_name() + " is undefined";
  return std::isinf(score.value) ? board.metric_name() + " is infinite" : "";
}

DatasetComparison compare_on(const Board& board, double rope) {
  DatasetComparison result;
  result.board = &board;
  result.refusal = why_untestable(board);
  if (!result.refusal.empty()) return result;
  RemarkList left_out;
  for (const std::size_t method : board.order()) {
    const std::string reason = why_left_out(board, method);
    left_out.add(board.name(method), reason);
    if (reason.empty()) result.methods.push_back(method);
  }
  result.left_out = left_out.lines();
  if (result.methods.size() < 2) {
    result.refusal = "there are no two methods to pair";
    for (const std::string& line : result.left_out) result.refusal += fmt::format(" ({})", line);
  } else if (is_single_test(board.data())) {
    test_rows(result);
  } else {
    test_folds(result, rope);
  }
  return result;
}

void compare_across(Comparison& comparison) {
  PairFamily& across = comparison.across;
  across.test = PairTest::wilcoxon;
  Evidence evidence;
  for (const RankedMethod& ranked : comparison.ranking.methods) {
    across.methods.push_back(ranked.method);
    evidence.push_back(ranked.scores);
  }
  test_pairs(across, evidence, comparison.first_board().higher_is_better(),
             [](PairResult& pair, const std::vector<double>& differences) {
               pair.difference = std::accumulate(differences.begin(), differences.end(), 0.0) /
                                 static_cast<double>(differences.size());
               pair.p = wilcoxon_p(differences);
             });
  comparison.critical_difference = critical_difference(across.methods.size(), comparison.ranking.datasets);
}

}  // namespace

Comparison compare_methods(std::span<const Board> boards, double rope) {
  if (!std::isfinite(rope) || rope < 0) {
    throw InputError(fmt::format(
        "--rope is {}, but must be 0 or more: it is the largest difference that does not matter", rope));
  }
  Comparison comparison;
  comparison.rope = rope;
  for (const Board& board : boards) comparison.datasets.push_back(compare_on(board, rope));
  comparison.ranking = rank_methods(boards);
  if (!comparison.ranking.methods.empty()) compare_across(comparison);
  return comparison;
}

std::size_t metric_to_compare(const Plan& plan, const std::string& name) {
  const bool has_accuracy =
      std::any_of(plan.metrics.begin(), plan.metrics.end(),
                  [](const PlannedMetric& metric) { return metric.name == "accuracy"; });
  const bool only_accuracy =
      has_accuracy && std::all_of(plan.datasets.begin(), plan.datasets.end(), is_single_test);
  return metric_index(plan, name.empty() && only_accuracy ? "accuracy" : name);
}

void require_some_test(const Comparison& comparison) {
  if (!comparison.across.pairs.empty()) return;
  RemarkList reasons;
  for (const DatasetComparison& dataset : comparison.datasets) {
    if (!dataset.pairs.empty()) return;
    reasons.add(dataset.board->data().name, dataset.refusal);
  }
  std::string message = "nothing can be compared";
  for (const std::string& line : reasons.lines()) message += "\n  " + visible(line);
  throw InputError(message);
}

}  // namespace cleave
