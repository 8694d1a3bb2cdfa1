#include "analysis/conclusions.hpp"

#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave {
namespace {

// What the test says of the family's first method against each other one.
std::string verdicts(const Board& board, const PairFamily& family, double rope) {
  const std::array<std::string, 4> phrases = {"is significantly better than", "is significantly worse than",
                                              fmt::format("is practically equal (within {}) to", rope),
                                              "cannot be told apart from"};
  std::array<std::vector<std::string>, 4> rivals;
  for (const PairResult& pair : family.pairs_of_first())
    rivals[static_cast<std::size_t>(family.verdict(pair))].push_back(board.name(pair.b));
  const std::size_t count = family.methods.size() - 1;
  const auto names = [count](const std::vector<std::string>& some) {
    if (some.size() == count && count > 2) return fmt::format("the other {} methods", count);
    return some.size() > 4 ? fmt::format("{} of the other {} methods", some.size(), count) : listed(some);
  };
  std::vector<std::string> clauses;
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    if (!rivals[i].empty()) clauses.push_back(phrases[i] + ' ' + names(rivals[i]));
  }
  std::string text = clauses.front();
  for (std::size_t i = 1; i < clauses.size(); ++i)
    text += (i + 1 < clauses.size() ? " and " : ", but ") + clauses[i];
  const PairResult& first = family.pairs.front();
  const bool by_sign = count == 1 && first.caveat == PairResult::Caveat::equal_differences;
  const char* correction = family.scope == PairFamily::Scope::best ? "Bonferroni's" : "Holm's";
  return fmt::format("It {} ({}{}).", text, by_sign ? "sign test" : words_for(family.test).name,
                     count == 1 ? ", " + p_phrase(first.p) : fmt::format(" with {} correction", correction));
}

std::string tilt_sentence(const PairFamily& family, const std::string& constant) {
  if (!has_caveat(family.pairs_of_first(), PairResult::Caveat::below_chance)) return {};
  return fmt::format(
      " These splits tilt the training sets against the test rows' class, so beating a method that scores "
      "below "
      "chance counts only if the winner also beats the best constant prediction{}.",
      constant);
}

std::string method_names(const Board& board, std::span<const std::size_t> methods) {
  std::vector<std::string> names;
  for (const std::size_t method : methods) names.push_back(board.name(method));
  return listed(names);
}

bool never_differ(std::span<const PairResult> pairs) {
  return std::all_of(pairs.begin(), pairs.end(),
                     [](const PairResult& pair) { return pair.caveat == PairResult::Caveat::identical; });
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

std::string verdict_across(const Comparison& comparison) {
  const Board& board = comparison.first_board();
  const PairFamily& across = comparison.across;
  if (across.methods.size() == 2) {
    const PairResult& pair = across.pairs.front();
    return fmt::format("It beats {} on {} and loses on {}, and the difference is {}significant ({}, {}).",
                       board.name(pair.b), pair.a_wins, pair.b_wins,
                       across.verdict(pair) == Verdict::open ? "not " : "", words_for(across.test).name,
                       p_phrase(pair.p));
  }
  const std::string friedman = "Friedman's test, " + p_phrase(comparison.ranking.friedman_p);
  if (!across.may_differ) return fmt::format("But the ranks do not differ significantly ({}).", friedman);
  const std::string limit = too_few_datasets(comparison);
  return fmt::format("The ranks differ ({}). {}", friedman,
                     limit.empty() ? verdicts(board, across, comparison.options.rope)
                                   : "But no two methods can be told apart. " + limit);
}

std::string overall_conclusion(const Comparison& comparison) {
  const PairFamily& across = comparison.across;
  const Board& board = comparison.first_board();
  const std::string opening = fmt::format("Across {} datasets", comparison.ranking.datasets.size());
  if (never_differ(across.pairs_of_first())) {
    return fmt::format("{}, {} have identical {}.", opening, method_names(board, across.methods),
                       board.metric_name());
  }
  const std::vector<RankedMethod>& ranked = comparison.ranking.methods;
  const std::size_t first = across.methods.front();
  const double rank = std::find_if(ranked.begin(), ranked.end(), [&](const RankedMethod& entry) {
                        return entry.method == first;
                      })->mean_rank;
  const char* standing = rank > ranked[0].mean_rank    ? "does not have"
                         : rank == ranked[1].mean_rank ? "shares"
                                                       : "has";
  return fmt::format("{}, {} {} the best mean rank in {} ({:.2f} among {} methods). {}{}{}", opening,
                     board.name(first), standing, board.metric_name(), rank, ranked.size(),
                     verdict_across(comparison), grid_warning(board, first), tilt_sentence(across, ""));
}

}  // namespace

const TestWords& words_for(PairTest test) {
  static constexpr std::array<TestWords, 6> words = {{{"corrected_t", "corrected paired t-test", true},
                                                      {"mcnemar", "McNemar's exact test", true},
                                                      {"sign_flip", "sign-flip test", true},
                                                      {"wilcoxon", "Wilcoxon signed-rank test", true},
                                                      {"delong", "DeLong's test", false},
                                                      {"bootstrap", "paired bootstrap", false}}};
  return words[static_cast<std::size_t>(test)];
}

bool has_caveat(std::span<const PairResult> pairs, PairResult::Caveat caveat) {
  return std::any_of(pairs.begin(), pairs.end(),
                     [&](const PairResult& pair) { return pair.caveat == caveat; });
}

std::string p_phrase(double p) { return p < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", p); }

std::string dataset_conclusion(const DatasetComparison& dataset, double rope) {
  const Board& board = *dataset.board;
  const std::string& name = board.data().name;
  if (dataset.pairs.empty()) return untested_conclusion(board, dataset.refusal);
  const std::size_t first = dataset.methods.front();
  const double score = board.score(first).value;
  if (never_differ(dataset.pairs_of_first())) {
    return fmt::format("On {}, {} have identical {} throughout ({:.3f}).", name,
                       method_names(board, dataset.methods), board.metric_name(), score);
  }
  const std::string standing =
      dataset.scope == PairFamily::Scope::reference
          ? fmt::format("scores {:.3f} in {}", score, board.metric_name())
          : fmt::format("has the best {} ({:.3f}){}", board.metric_name(), score,
                        dataset.left_out.empty() ? "" : " of the methods that can be tested");
  return fmt::format("On {}, {} {}. {}{}{}{}", name, board.name(first), standing,
                     verdicts(board, dataset, rope), chance_sentence(board, first),
                     grid_warning(board, first),
                     tilt_sentence(dataset, fmt::format(" ({:.3f})", dataset.chance)));
}

// Winning on all n datasets gives p = 2 / 2^n, which Holm's correction multiplies by the number of pairs.
std::string too_few_datasets(const Comparison& comparison) {
  const PairFamily& across = comparison.across;
  const std::size_t pairs =
      across.scope == PairFamily::Scope::reference ? across.pairs.size() : across.possible_pairs();
  const double needed = std::floor(std::log2(2 * static_cast<double>(pairs) / significance)) + 1;
  if (static_cast<double>(comparison.ranking.datasets.size()) >= needed) return {};
  return fmt::format("With {}, Wilcoxon's test cannot reach {} on fewer than {} datasets.",
                     counted(pairs, "pair"), significance, needed);
}

std::vector<std::string> all_conclusions(const Comparison& comparison) {
  std::vector<std::string> sentences;
  for (const DatasetComparison& dataset : comparison.datasets) {
    sentences.push_back(dataset_conclusion(dataset, comparison.options.rope));
  }
  if (!comparison.across.pairs.empty()) sentences.push_back(overall_conclusion(comparison));
  return sentences;
}

}  // namespace cleave
