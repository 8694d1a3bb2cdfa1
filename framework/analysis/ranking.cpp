#include "analysis/ranking.hpp"

#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

using Variants = std::vector<const Board*>;

std::vector<Variants> independent_datasets(std::span<const Board> boards, std::vector<std::string>& notes) {
  std::vector<Variants> datasets;
  std::vector<std::string> unusable;
  for (const Board& board : boards) {
    if (is_resubstitution(board.data()) || board.leaders().size() < 2) {
      unusable.push_back(board.data().name);
      continue;
    }
    const auto is_related = [&](const Board* other) {
      return other->data().family == board.data().family || other->data().data == board.data().data;
    };
    const auto found = std::find_if(datasets.begin(), datasets.end(), [&](const Variants& variants) {
      return std::any_of(variants.begin(), variants.end(), is_related);
    });
    (found == datasets.end() ? datasets.emplace_back() : *found).push_back(&board);
  }
  if (!unusable.empty()) {
    notes.push_back(fmt::format("The ranks leave out {}, where no two methods have a score on test rows.",
                                listed(unusable)));
  }
  std::vector<std::string> averaged;
  for (const Variants& variants : datasets) {
    if (variants.size() > 1) averaged.push_back(variants.front()->data().family);
  }
  if (!averaged.empty()) {
    notes.push_back(fmt::format(
        "Variants of one dataset are not independent, so those of {} are averaged and count once.",
        listed(averaged)));
  }
  return datasets;
}

RankedMethod scores_over(std::span<const Variants> datasets, std::size_t method) {
  RankedMethod ranked{method, 0, {}};
  for (const Variants& variants : datasets) {
    double sum = 0;
    for (const Board* board : variants) sum += board->score(method).value;
    ranked.scores.push_back(sum / static_cast<double>(variants.size()));
  }
  return ranked;
}

void assign_ranks(Ranking& ranking, bool higher_is_better) {
  std::vector<std::vector<double>> scores(ranking.datasets);
  for (const RankedMethod& ranked : ranking.methods) {
    for (std::size_t dataset = 0; dataset < scores.size(); ++dataset)
      scores[dataset].push_back(ranked.scores[dataset]);
  }
  const Friedman friedman = friedman_test(scores, higher_is_better);
  ranking.friedman_p = friedman.p;
  for (std::size_t i = 0; i < ranking.methods.size(); ++i)
    ranking.methods[i].mean_rank = friedman.mean_ranks[i];
  std::stable_sort(ranking.methods.begin(), ranking.methods.end(),
                   [](const RankedMethod& a, const RankedMethod& b) { return a.mean_rank < b.mean_rank; });
}

}  // namespace

Ranking rank_methods(std::span<const Board> boards) {
  Ranking ranking;
  const std::vector<Variants> datasets = independent_datasets(boards, ranking.notes);
  ranking.datasets = datasets.size();
  if (datasets.size() < 2) return ranking;
  const Board& first = boards.front();
  std::vector<std::string> lacking;
  for (std::size_t method = 0; method < first.plan().methods.size(); ++method) {
    RankedMethod ranked = scores_over(datasets, method);
    if (std::any_of(ranked.scores.begin(), ranked.scores.end(),
                    [](double score) { return std::isnan(score); })) {
      lacking.push_back(first.name(method));
    } else {
      ranking.methods.push_back(std::move(ranked));
    }
  }
  if (!lacking.empty()) {
    ranking.notes.push_back(
        fmt::format("The ranks leave out {}, for lack of a score on some dataset.", listed(lacking)));
  }
  if (ranking.methods.size() < 2) {
    ranking.methods.clear();
  } else {
    assign_ranks(ranking, first.higher_is_better());
  }
  return ranking;
}

}  // namespace cleave
