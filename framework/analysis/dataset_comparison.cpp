#include "analysis/dataset_comparison.hpp"

#include "analysis/inference/chance.hpp"
#include "analysis/inference/paired_test.hpp"
#include "analysis/remarks.hpp"
#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

// Pairs grow with the square of the methods, and beyond this nobody reads those of the others.
constexpr std::size_t most_methods_all_paired = 200;

// Nearly always, some fold lacks the rarest class.
std::string remedy_for_undefined_folds(const PlannedDataset& data) {
  const auto rarest = std::ranges::min_element(data.class_rows);
  if (rarest == data.class_rows.end() || *rarest >= data.folds) return "use fewer folds or another metric";
  return fmt::format(
      "class '{}' has {}, so {} or use another metric",
      shortened(data.classes.at(static_cast<std::size_t>(rarest - data.class_rows.begin())), 40),
      counted(*rarest, "row"),
      *rarest < 2 ? "leave it out" : fmt::format("ask for at most {} folds", *rarest));
}

std::string why_left_out(const Board& board, std::size_t method) {
  if (!board.summary(method).complete()) return shortfall(board, method);
  const Score score = board.score(method);
  if (score.stands_in)
    return board.metric_name() + " is undefined on some folds; " + remedy_for_undefined_folds(board.data());
  if (!score.exists()) return board.metric_name() + " is undefined";
  return std::isinf(score.value) ? board.metric_name() + " is infinite" : "";
}

void admit_methods(DatasetComparison& result, const ComparisonOptions& options) {
  const Board& board = *result.board;
  RemarkList left_out;
  for (const std::size_t method : board.order()) {
    const std::string reason = why_left_out(board, method);
    left_out.add(board.name(method), reason);
    if (reason.empty())
      result.methods.insert(method == options.reference ? result.methods.begin() : result.methods.end(),
                            method);
  }
  result.left_out = left_out.lines();
  result.scope = options.scope(result.methods.size());
  if (result.methods.size() < 2) {
    result.refusal = "there are no two methods to pair";
  } else if (options.reference && result.methods.front() != options.reference) {
    result.refusal = "the reference has no score to test";
  } else {
    return;
  }
  for (const std::string& line : result.left_out) result.refusal += fmt::format(" ({})", line);
}

// All methods test the same rows, so one's predictions tell how the folds were drawn.
std::vector<Predictions> tested_rows(const Board& board, std::size_t method) {
  std::vector<Predictions> repeats;
  for (std::uint32_t repeat = 1; repeat <= board.data().repeats; ++repeat) {
    repeats.push_back(board.reader().predictions(board.series(method), repeat).value());
    repeats.back().scores = std::vector<double>();
  }
  return repeats;
}

std::string missing_plugin(const Board& board) {
  return fmt::format("the test must compute {} again, but its plugin is not loaded; add --plugin-dir",
                     board.metric_name());
}

struct ChosenTest {
  std::unique_ptr<PairedTest> test;
  std::string refusal;  // holds only if there is no test
};

ChosenTest choose_test(const Board& board, const Formula* formula, std::span<const Predictions> repeats,
                       double rope) {
  const PlannedDataset& data = board.data();
  const Predictions& tested = repeats.front();
  if (!is_single_test(data)) {
    return {corrected_t_test(board, formula, repeats, rope),
            "the groups are so few that every repeat tests the same rows; use leave_one_out"};
  }
  if (data.ordered && tested.groups.empty()) {
    return {nullptr,
            "the test rows are in order, so they are not independent; use forward or blocked, with several "
            "folds"};
  }
  using Form = MetricTraits::Form;
  const Form form = board.plan().metrics[board.metric()].traits.form;
  if (form == Form::share_correct) return {correct_rows_test(tested), ""};
  if (form == Form::area_under_roc && tested.groups.empty() && tested.weights.empty())
    return {delong_test(tested, data.classes.size()), "a class has only one test row; use repeated kfold"};
  if (formula == nullptr) return {nullptr, missing_plugin(board)};
  return {bootstrap_test(board, *formula, tested), "only one row or group is tested; use leave_one_out"};
}

// Scores end at 1 and losses at 0.
Interval within_bounds(Interval interval, double score, bool higher_is_better) {
  if (higher_is_better && score <= 1) interval.high = std::min(interval.high, 1.0);
  if (!higher_is_better && score >= 0) interval.low = std::max(interval.low, 0.0);
  return interval;
}

void apply_test(DatasetComparison& result, const PairedTest& test,
                const std::optional<ConstantRule>& constant) {
  const Board& board = *result.board;
  const bool higher = board.higher_is_better();
  const auto chance = constant ? std::make_shared<const Scorecard>(test.card_of(constant->repeats)) : nullptr;
  std::vector<Entrant> entrants;
  for (const std::size_t method : result.methods) {
    const double score = board.score(method).value;
    entrants.push_back(
        {test.card_of_method(board, method), is_worse(score, result.chance, higher) ? chance : nullptr});
    if (const auto interval = test.interval(entrants.back().card))
      result.intervals[method] = within_bounds(*interval, score, higher);
  }
  result.test = test.kind();
  if (!result.refusal.empty()) return;
  test_pairs(result, entrants, higher,
             [&](const Scorecard& a, const Scorecard& b) { return test.compare(a, b); });
}

}  // namespace

PairFamily::Scope ComparisonOptions::scope(std::size_t methods) const {
  if (reference) return PairFamily::Scope::reference;
  return all_pairs || methods <= most_methods_all_paired ? PairFamily::Scope::all : PairFamily::Scope::best;
}

DatasetComparison compare_on(const Board& board, const Registry& registry, const ComparisonOptions& options) {
  const PlannedDataset& data = board.data();
  DatasetComparison result;
  result.board = &board;
  result.intervals.resize(board.order().size());
  if (is_resubstitution(data)) {
    result.refusal =
        "resubstitution scores the training rows, which is optimistic and supports no test; use kfold";
    return result;
  }
  admit_methods(result, options);
  if (board.leaders().empty()) return result;

  const std::vector<Predictions> repeats = tested_rows(board, board.leaders().front());
  const std::optional<Formula> formula = Formula::of(board, registry);
  std::optional<ConstantRule> constant;
  if (!board.plan().metrics[board.metric()].traits.needs_scores && is_tilted(data, repeats)) {
    if (formula) constant = constant_to_beat(data, *formula, repeats);
    if (!formula && result.refusal.empty()) result.refusal = missing_plugin(board);
    if (constant) result.chance = constant->score;
  }
  const ChosenTest chosen = choose_test(board, formula ? &*formula : nullptr, repeats, options.rope);
  if (chosen.test) apply_test(result, *chosen.test, constant);
  if (!chosen.test && result.refusal.empty()) result.refusal = chosen.refusal;
  return result;
}

}  // namespace cleave
