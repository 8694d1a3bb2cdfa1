#include "formulas.hpp"

#include <algorithm>

namespace cleave::metrics {
namespace {

// The weight of a class's rows, and of the others, that have one score.
struct Step {
  double evidence;
  double members;
  double others;
};

// From the strongest evidence for class k down.
std::vector<Step> steps_for(const Outcomes& outcomes, std::size_t k) {
  const std::vector<double> evidence = evidence_for(outcomes, k);
  std::vector<Step> rows;
  rows.reserve(evidence.size());
  for (std::size_t row = 0; row < evidence.size(); ++row) {
    const double weight = outcomes.weight(row);
    const bool is_member = outcomes.truth[row] == static_cast<ClassId>(k);
    if (weight > 0) rows.push_back({evidence[row], is_member ? weight : 0, is_member ? 0 : weight});
  }
  std::sort(rows.begin(), rows.end(), [](const Step& a, const Step& b) { return a.evidence > b.evidence; });
  std::vector<Step> steps;
  for (const Step& row : rows) {
    if (steps.empty() || steps.back().evidence != row.evidence) steps.push_back({row.evidence, 0, 0});
    steps.back().members += row.members;
    steps.back().others += row.others;
  }
  return steps;
}

// A sum of parts over a sum of wholes.
struct Share {
  double part = 0;
  double whole = 0;
};

// The (member, other) pairs in which the member ranks higher, counting ties as half.
void add_ordered_pairs(const std::vector<Step>& steps, Share& share) {
  double members = 0;
  double others = 0;
  for (const Step& step : steps) {
    share.part += step.others * (members + step.members / 2);
    members += step.members;
    others += step.others;
  }
  share.whole += members * others;
}

// For each member, the precision of the rows that rank at least as high.
void add_precisions(const std::vector<Step>& steps, Share& share) {
  double members = 0;
  double all = 0;
  for (const Step& step : steps) {
    members += step.members;
    all += step.members + step.others;
    share.part += step.members * members / all;
  }
  share.whole += members;
}

// Of the positive class, or the mean over more classes. A fold counts for a class if it also has other rows.
Measured mean_share(std::span<const Outcomes> folds, void (*add)(const std::vector<Step>&, Share&)) {
  if (folds.empty()) return std::nullopt;
  const std::size_t classes = folds.front().classes;
  const std::size_t first = classes == 2 ? 1 : 0;
  double sum = 0;
  for (std::size_t k = first; k < classes; ++k) {
    Share share;
    for (const Outcomes& fold : folds) {
      if (fold.actual[k] > 0 && fold.actual[k] < fold.total) add(steps_for(fold, k), share);
    }
    if (share.whole == 0) return std::nullopt;
    sum += share.part / share.whole;
  }
  return sum / static_cast<double>(classes - first);
}

}  // namespace

Measured roc_auc(std::span<const Outcomes> folds) { return mean_share(folds, add_ordered_pairs); }
Measured average_precision(std::span<const Outcomes> folds) { return mean_share(folds, add_precisions); }

}  // namespace cleave::metrics
