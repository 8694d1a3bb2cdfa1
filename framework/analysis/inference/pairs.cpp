#include "analysis/inference/pairs.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

namespace cleave {
namespace {

std::size_t pair_index(std::size_t first, std::size_t second, std::size_t methods) {
  return first * (2 * methods - first - 1) / 2 + (second - first - 1);
}

PairResult directed(PairResult pair, bool higher_is_better) {
  if (higher_is_better) return pair;
  std::swap(pair.a_wins, pair.b_wins);
  std::swap(pair.a_better, pair.b_better);
  pair.favours_a = !pair.favours_a;
  return pair;
}

// `against_chance` sets the pair's winner against what stands in for its loser.
void hold_to_chance(PairResult& pair, const PairResult& against_chance) {
  pair.p = against_chance.favours_a ? std::max(pair.p, against_chance.p) : 1;
  pair.interval = {no_value, no_value};
  pair.a_better = pair.equivalent = pair.b_better = no_value;
  pair.caveat = PairResult::Caveat::below_chance;
}

void correct_for_number(PairFamily& family) {
  std::vector<double> p;
  p.reserve(family.pairs.size());
  for (const PairResult& pair : family.pairs) p.push_back(pair.p);
  if (family.scope == PairFamily::Scope::best) {
    // Holm's steps need every pair's p. Bonferroni's bound does not, and is never smaller.
    for (double& value : p) value = std::min(1.0, value * static_cast<double>(family.possible_pairs()));
  } else {
    p = holm(p);
  }
  for (std::size_t i = 0; i < p.size(); ++i) family.pairs[i].p_holm = p[i];
}

}  // namespace

PairResult tally_of(std::span<const double> differences) {
  PairResult pair;
  pair.difference =
      std::accumulate(differences.begin(), differences.end(), 0.0) / static_cast<double>(differences.size());
  pair.favours_a = pair.difference > 0;
  for (const double difference : differences) {
    if (difference != 0) ++(difference > 0 ? pair.a_wins : pair.b_wins);
  }
  if (pair.a_wins + pair.b_wins == 0) pair.caveat = PairResult::Caveat::identical;
  return pair;
}

PairResult sign_test_of(double difference, std::size_t trials) {
  if (difference == 0) return {.difference = 0, .caveat = PairResult::Caveat::identical};
  return {.difference = difference,
          .p = mcnemar_p(trials, 0),
          .favours_a = difference > 0,
          .caveat = PairResult::Caveat::equal_differences};
}

PairResult student_test_of(double difference, double error, const Student& student) {
  return {.difference = difference,
          .p = student.p(difference, error),
          .interval = student.interval(difference, error),
          .favours_a = difference > 0};
}

const PairResult* PairFamily::pair_at(std::size_t first, std::size_t second) const {
  const std::size_t index = pair_index(first, second, methods.size());
  return index < pairs.size() ? &pairs[index] : nullptr;
}

Verdict PairFamily::verdict(const PairResult& pair) const {
  // A difference can be real and still too small to matter.
  if (pair.equivalent >= 1 - significance) return Verdict::level;
  if (!may_differ || pair.p_holm >= significance) return Verdict::open;
  return pair.favours_a ? Verdict::better : Verdict::worse;
}

void test_pairs(PairFamily& family, std::span<const Entrant> entrants, bool higher_is_better,
                const PairJudge& judge) {
  const std::size_t count = family.methods.size();
  const bool tests_all = family.scope == PairFamily::Scope::all;
  family.pairs.resize(tests_all ? family.possible_pairs() : count - 1);
  parallel_for(count - 1, [&](std::size_t index) {
    const std::size_t b = index + 1;
    for (std::size_t a = 0; a < (tests_all ? b : 1); ++a) {
      PairResult pair = directed(judge(entrants[a].card, entrants[b].card), higher_is_better);
      const Entrant& winner = entrants[pair.favours_a ? a : b];
      const Entrant& loser = entrants[pair.favours_a ? b : a];
      if (loser.chance && pair.caveat != PairResult::Caveat::identical)
        hold_to_chance(pair, directed(judge(winner.card, *loser.chance), higher_is_better));
      pair.a = family.methods[a];
      pair.b = family.methods[b];
      pair.p = std::max(pair.p, std::numeric_limits<double>::min());  // a far tail underflows
      family.pairs[pair_index(a, b, count)] = pair;
    }
  });
  correct_for_number(family);
}

}  // namespace cleave
