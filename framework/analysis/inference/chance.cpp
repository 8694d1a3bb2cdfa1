#include "analysis/inference/chance.hpp"

#include "analysis/inference/units.hpp"

#include <algorithm>
#include <numeric>

namespace cleave {
namespace {

// Each costs a pass over all the rows, and the best is among the largest classes.
constexpr std::size_t most_constants_tried = 20;

// For each test row.
std::vector<ClassId> majority_predictions(const Predictions& repeat) {
  std::vector<ClassId> predicted;
  for (std::size_t fold = 0; fold < repeat.fold_sizes.size(); ++fold)
    predicted.insert(predicted.end(), repeat.fold_sizes[fold], repeat.majorities.at(fold));
  return predicted;
}

std::vector<double> tested_by_class(const PlannedDataset& data, const std::vector<Predictions>& repeats) {
  std::vector<double> weights(data.classes.size());
  for (const Predictions& repeat : repeats) {
    for (std::size_t row = 0; row < repeat.truth.size(); ++row)
      weights[repeat.truth[row]] += weight_of(repeat, row);
  }
  return weights;
}

void predict_always(std::vector<Predictions>& repeats, ClassId k) {
  for (Predictions& repeat : repeats) repeat.predicted.assign(repeat.truth.size(), k);
}

}  // namespace

bool is_worse(double score, double other, bool higher_is_better) {
  return (higher_is_better ? difference_of(other, score) : difference_of(score, other)) > 0;
}

bool is_tilted(const PlannedDataset& data, const std::vector<Predictions>& repeats) {
  double correct = 0;
  for (const Predictions& repeat : repeats) {
    const std::vector<ClassId> predicted = majority_predictions(repeat);
    for (std::size_t row = 0; row < predicted.size(); ++row) {
      if (predicted[row] == repeat.truth[row]) correct += weight_of(repeat, row);
    }
  }
  const std::vector<double> tested = tested_by_class(data, repeats);
  return is_worse(correct, *std::max_element(tested.begin(), tested.end()), true);
}

std::optional<ConstantRule> constant_to_beat(const PlannedDataset& data, const Formula& formula,
                                             std::vector<Predictions> repeats) {
  // Some constant is perfect by a metric that sees one kind of error, so it marks no level of chance.
  if (formula.traits().one_sided) return {};
  for (Predictions& repeat : repeats) repeat.predicted = majority_predictions(repeat);
  double best_score = formula.score(repeats);
  ClassId best = no_class;
  const std::vector<double> tested = tested_by_class(data, repeats);
  std::vector<ClassId> classes(tested.size());
  std::iota(classes.begin(), classes.end(), 0);
  std::stable_sort(classes.begin(), classes.end(),
                   [&](ClassId a, ClassId b) { return tested[a] > tested[b]; });
  classes.resize(std::min(classes.size(), most_constants_tried));
  for (const ClassId k : classes) {
    predict_always(repeats, k);
    const double score = formula.score(repeats);
    if (!is_worse(best_score, score, formula.traits().higher_is_better)) continue;
    best_score = score;
    best = k;
  }
  if (best == no_class) return {};
  predict_always(repeats, best);
  return ConstantRule{best_score, std::move(repeats)};
}

}  // namespace cleave
