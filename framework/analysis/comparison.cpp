#include "analysis/comparison.hpp"

#include "analysis/inference/chance.hpp"
#include "analysis/remarks.hpp"
#include "analysis/selection.hpp"
#include "output/text.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace cleave {
namespace {

// Wherever the method scored below chance, the level of chance stands in for its score.
Entrant entrant_across(const Comparison& comparison, const RankedMethod& ranked) {
  Entrant entrant{{.units = ranked.scores}};
  std::vector<double> lifted = mean_over_variants(comparison.ranking, [&](std::size_t index) {
    const DatasetComparison& dataset = comparison.datasets[index];
    const double score = dataset.board->score(ranked.method).value;
    return is_worse(score, dataset.chance, dataset.board->higher_is_better()) ? dataset.chance : score;
  });
  if (lifted != ranked.scores)
    entrant.chance = std::make_shared<const Scorecard>(Scorecard{.units = std::move(lifted)});
  return entrant;
}

PairResult wilcoxon_test(const Scorecard& a, const Scorecard& b) {
  const std::vector<double> differences = differences_of(a.units, b.units);
  const std::vector<double> ranks = signed_ranks(differences);
  PairResult pair = tally_of(differences);
  pair.p = sign_flip_p(ranks);
  pair.favours_a = std::accumulate(ranks.begin(), ranks.end(), 0.0) > 0;
  return pair;
}

void compare_across(Comparison& comparison) {
  const std::optional<std::size_t> reference = comparison.options.reference;
  std::vector<RankedMethod> methods = comparison.ranking.methods;
  std::stable_partition(methods.begin(), methods.end(),
                        [&](const RankedMethod& ranked) { return ranked.method == reference; });
  if (reference && methods.front().method != reference) return;
  PairFamily& across = comparison.across;
  across.test = PairTest::wilcoxon;
  across.scope = comparison.options.scope(methods.size());
  // For two methods Friedman's is only the sign test, which Wilcoxon's improves on.
  across.may_differ = methods.size() == 2 || comparison.ranking.friedman_p < significance;
  std::vector<Entrant> entrants;
  for (const RankedMethod& ranked : methods) {
    across.methods.push_back(ranked.method);
    entrants.push_back(entrant_across(comparison, ranked));
  }
  test_pairs(across, entrants, comparison.first_board().higher_is_better(), wilcoxon_test);
  comparison.critical_difference = critical_difference(methods.size(), comparison.ranking.datasets.size());
}

// Holm's correction needs all their p-values at once.
void limit_pairs(std::span<const Board> boards, const ComparisonOptions& options) {
  constexpr std::size_t most_pairs = 10'000'000;
  std::size_t pairs = 0;
  for (const Board& board : boards) {
    const std::size_t methods = board.leaders().size();
    if (options.scope(methods) == PairFamily::Scope::all) pairs += methods * (methods - 1) / 2;
  }
  if (pairs <= most_pairs) return;
  throw InputError({"cleave"},
                   fmt::format("the methods make {} pairs, and at most {} can be tested", pairs, most_pairs),
                   "choose some with --reference, --methods or --datasets");
}

}  // namespace

Comparison compare_methods(std::span<const Board> boards, const Registry& registry,
                           const ComparisonOptions& options) {
  if (!std::isfinite(options.rope) || options.rope < 0) {
    throw InputError(
        fmt::format("--rope is {}, but must be 0 or more: it is the largest difference that does not matter",
                    options.rope));
  }
  limit_pairs(boards, options);
  Comparison comparison;
  comparison.options = options;
  for (const Board& board : boards) comparison.datasets.push_back(compare_on(board, registry, options));
  comparison.ranking = rank_methods(boards);
  if (!comparison.ranking.methods.empty()) compare_across(comparison);
  return comparison;
}

std::size_t metric_to_compare(const Plan& plan, const std::string& name) {
  if (!name.empty() || !std::all_of(plan.datasets.begin(), plan.datasets.end(), is_leave_one_out))
    return metric_index(plan, name);
  const auto found = std::find_if(plan.metrics.begin(), plan.metrics.end(),
                                  [](const PlannedMetric& metric) { return !metric.traits.ranks_rows; });
  return found == plan.metrics.end() ? 0 : static_cast<std::size_t>(found - plan.metrics.begin());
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
