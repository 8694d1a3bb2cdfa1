#include "analysis/ranking.hpp"

#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace cleave {
namespace {

using Variants = std::vector<std::size_t>;

// A copy of a file in another format has other bytes, but the same data.
std::vector<Variants> related_boards(std::span<const Board> boards, const std::vector<std::size_t>& usable) {
  std::vector<std::size_t> parent(boards.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&parent](std::size_t index) {
    while (parent[index] != index) index = parent[index] = parent[parent[index]];
    return index;
  };
  std::map<Hash, std::size_t> first_with;
  for (const std::size_t index : usable) {
    for (const Hash& hash : {boards[index].data().origin, boards[index].data().data}) {
      const std::size_t other = root(first_with.try_emplace(hash, index).first->second);
      const std::size_t own = root(index);
      parent[std::max(own, other)] = std::min(own, other);
    }
  }
  std::vector<Variants> datasets(boards.size());
  for (const std::size_t index : usable) datasets[root(index)].push_back(index);
  std::erase_if(datasets, [](const Variants& variants) { return variants.empty(); });
  return datasets;
}

std::vector<Variants> independent_datasets(std::span<const Board> boards, std::vector<std::string>& notes) {
  std::vector<std::size_t> usable;
  std::vector<std::string> unusable;
  for (std::size_t index = 0; index < boards.size(); ++index) {
    if (is_resubstitution(boards[index].data()) || boards[index].leaders().size() < 2) {
      unusable.push_back(boards[index].data().name);
    } else {
      usable.push_back(index);
    }
  }
  if (!unusable.empty()) {
    notes.push_back(fmt::format("The ranks leave out {}, where no two methods have a score on test rows.",
                                listed(unusable)));
  }
  std::vector<Variants> datasets = related_boards(boards, usable);
  std::vector<std::string> averaged;
  for (const Variants& variants : datasets) {
    if (variants.size() > 1) averaged.push_back(boards[variants.front()].data().name);
  }
  if (!averaged.empty()) {
    notes.push_back(fmt::format(
        "Datasets from the same data are not independent, so the variants of {} are averaged and count once.",
        listed(averaged)));
  }
  return datasets;
}

void assign_ranks(Ranking& ranking, bool higher_is_better) {
  std::vector<std::vector<double>> scores(ranking.datasets.size());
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

std::vector<double> mean_over_variants(const Ranking& ranking,
                                       const std::function<double(std::size_t)>& of_board) {
  std::vector<double> means;
  for (const Variants& variants : ranking.datasets) {
    double sum = 0;
    for (const std::size_t index : variants) sum += of_board(index);
    means.push_back(sum / static_cast<double>(variants.size()));
  }
  return means;
}

Ranking rank_methods(std::span<const Board> boards) {
  Ranking ranking;
  ranking.datasets = independent_datasets(boards, ranking.notes);
  if (ranking.datasets.size() < 2) return ranking;
  const Board& first = boards.front();
  std::vector<std::string> lacking;
  for (std::size_t method = 0; method < first.plan().methods.size(); ++method) {
    RankedMethod ranked{method, 0, mean_over_variants(ranking, [&](std::size_t index) {
                          return boards[index].score(method).value;
                        })};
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
