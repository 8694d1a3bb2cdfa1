#include "analysis/conclusions.hpp"

#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cleave {
namespace {

// The best method's rivals, by what a test says of each.
struct Rivals {
  std::vector<std::string> beaten;
  std::vector<std::string> level;
  std::vector<std::string> open;
};

std::string verdict(const Rivals& rivals, std::string_view level_means) {
  const std::size_t count = rivals.beaten.size() + rivals.level.size() + rivals.open.size();
  const auto names = [count](const std::vector<std::string>& some) {
    if (some.size() == count && count > 2) return fmt::format("the other {} methods", count);
    return some.size() > 4 ? fmt::format("{} of the other {} methods", some.size(), count) : listed(some);
  };
  std::vector<std::string> clauses;
  if (!rivals.beaten.empty()) clauses.push_back("is significantly better than " + names(rivals.beaten));
  if (!rivals.level.empty()) clauses.push_back(fmt::format("is {} {}", level_means, names(rivals.level)));
  if (!rivals.open.empty()) clauses.push_back("cannot be told apart from " + names(rivals.open));
  std::string text = clauses.front();
  for (std::size_t i = 1; i < clauses.size(); ++i)
    text += (i + 1 < clauses.size() ? " and " : ", but ") + clauses[i];
  return text;
}

std::string method_names(const Board& board, std::span<const std::size_t> methods) {
  std::vector<std::string> names;
  for (const std::size_t method : methods) names.push_back(board.name(method));
  return listed(names);
}

bool never_differ(std::span<const PairResult> pairs) {
  return std::all_of(pairs.begin(), pairs.end(),
                     [](const PairResult& pair) { return pair.a_wins + pair.b_wins == 0; });
}

std::string grid_warning(const Board& board, std::size_t method) {
  if (!board.is_grid_point(method)) return {};
  return " Its score is optimistic, since it was picked from a grid on the test rows.";
}

std::string chance_sentence(const Board& board, std::size_t method) {
  const std::vector<PermutationTest> tests = board.reader().permutation_tests(board.series(method));
  if (tests.empty() || std::isnan(tests[board.metric()].p)) return {};
  const double p = tests[board.metric()].p;
  return fmt::format(" It is {}significantly better than chance (permutation test, {}).",
                     p <= significance ? "" : "not ", p_phrase(p));
}

std::string untested_conclusion(const Board& board, const std::string& refusal) {
  if (board.leaders().empty()) return fmt::format("On {}, no test applies: {}.", board.data().name, refusal);
  const std::size_t best = board.leaders().front();
  const bool alone = board.order().size() == 1;
  return fmt::format(
      "On {}, {} {} {:.3f} in {}.{}{}{}", board.data().name, board.name(best),
      alone ? "scores" : "leads with", board.score(best).value, board.metric_name(),
      chance_sentence(board, best), grid_warning(board, best),
      alone && !is_resubstitution(board.data()) ? "" : fmt::format(" No paired test applies: {}.", refusal));
}

std::string nemenyi_verdict(const Comparison& comparison) {
  const Ranking& ranking = comparison.ranking;
  const std::string friedman = "Friedman's test, " + p_phrase(ranking.friedman_p);
  if (ranking.friedman_p >= significance) {
    return fmt::format("But the ranks do not differ significantly ({}).", friedman);
  }
  Rivals rivals;
  for (const RankedMethod& rival : std::span(ranking.methods).subspan(1)) {
    const bool beaten = rival.mean_rank - ranking.methods.front().mean_rank > comparison.critical_difference;
    (beaten ? rivals.beaten : rivals.open).push_back(comparison.first_board().name(rival.method));
  }
  return fmt::format("The ranks differ ({}). By Nemenyi's test it {}.", friedman, verdict(rivals, ""));
}

std::string wilcoxon_verdict(const PairResult& pair, const Board& board) {
  return fmt::format("It beats {} on {} and loses on {}, and the difference is {}significant ({}, {}).",
                     board.name(pair.b), pair.a_wins, pair.b_wins, pair.p < significance ? "" : "not ",
                     test_name(PairTest::wilcoxon), p_phrase(pair.p));
}

}  // namespace

const char* test_name(PairTest test) {
  constexpr std::array names = {"corrected paired t-test", "McNemar's exact test",
                                "sign-flip test over groups", "Wilcoxon signed-rank test"};
  return names[static_cast<std::size_t>(test)];
}

std::string p_phrase(double p) { return p < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", p); }

std::string dataset_conclusion(const DatasetComparison& dataset, double rope) {
  const Board& board = *dataset.board;
  const std::string& name = board.data().name;
  if (dataset.pairs.empty()) return untested_conclusion(board, dataset.refusal);
  const std::size_t best = dataset.methods.front();
  if (never_differ(dataset.pairs_of_best())) {
    return fmt::format("On {}, {} have identical {} throughout ({:.3f}).", name,
                       method_names(board, dataset.methods), board.metric_name(), board.score(best).value);
  }
  Rivals rivals;
  for (const PairResult& pair : dataset.pairs_of_best()) {
    // A difference can be real and still too small to matter.
    const bool level = pair.equivalent >= 1 - significance;
    (level                        ? rivals.level
     : pair.p_holm < significance ? rivals.beaten
                                  : rivals.open)
        .push_back(board.name(pair.b));
  }
  const std::string evidence =
      dataset.pairs.size() == 1 ? ", " + p_phrase(dataset.pairs.front().p) : " with Holm's correction";
  return fmt::format(
      "On {}, {} has the best {} ({:.3f}){}. It {} ({}{}).{}{}", name, board.name(best), board.metric_name(),
      board.score(best).value, dataset.left_out.empty() ? "" : " of the methods that can be tested",
      verdict(rivals, fmt::format("practically equal (within {}) to", rope)), test_name(dataset.test),
      evidence, chance_sentence(board, best), grid_warning(board, best));
}

std::string overall_conclusion(const Comparison& comparison) {
  const PairFamily& across = comparison.across;
  if (across.pairs.empty()) return {};
  const Board& board = comparison.first_board();
  const std::vector<RankedMethod>& ranked = comparison.ranking.methods;
  const std::string opening = fmt::format("Across {} datasets", comparison.ranking.datasets);
  if (never_differ(across.pairs_of_best())) {
    return fmt::format("{}, {} have identical {}.", opening, method_names(board, across.methods),
                       board.metric_name());
  }
  return fmt::format(
      "{}, {} {} the best mean rank in {} ({:.2f} among {} methods). {}{}", opening,
      board.name(ranked[0].method), ranked[0].mean_rank == ranked[1].mean_rank ? "shares" : "has",
      board.metric_name(), ranked[0].mean_rank, ranked.size(),
      ranked.size() == 2 ? wilcoxon_verdict(across.pairs.front(), board) : nemenyi_verdict(comparison),
      grid_warning(board, ranked[0].method));
}

std::vector<std::string> all_conclusions(const Comparison& comparison) {
  std::vector<std::string> sentences;
  for (const DatasetComparison& dataset : comparison.datasets) {
    sentences.push_back(dataset_conclusion(dataset, comparison.rope));
  }
  if (!comparison.across.pairs.empty()) sentences.push_back(overall_conclusion(comparison));
  return sentences;
}

}  // namespace cleave
