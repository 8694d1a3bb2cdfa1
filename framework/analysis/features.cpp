#include "analysis/features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {

void FeatureTally::add(std::span<const FoldWeights> batch) {
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const FoldWeights& function = batch[i];
    if (i == 0 || function.fold != batch[i - 1].fold) ++folds_;
    squared_lengths_.resize(folds_);
    squared_lengths_.back() +=
        std::inner_product(function.weights.begin(), function.weights.end(), function.weights.begin(), 0.0);
    const auto k = static_cast<std::size_t>(function.of_class);
    by_class_.resize(std::max(by_class_.size(), k + 1));
    by_class_[k].resize(folds_using_.size());
    for (std::size_t j = 0; j < function.features.size(); ++j) {
      const std::uint32_t feature = function.features[j];
      Moments& moments = by_class_[k].at(feature);
      const double step = function.weights[j] - moments.mean;
      moments.mean += step / ++moments.count;
      moments.squares += step * (function.weights[j] - moments.mean);
      if (last_fold_[feature] != folds_) ++folds_using_[feature];
      last_fold_[feature] = folds_;
    }
  }
}

// One less the ratio of the variance of a feature's being used, averaged over the features, to what it would
// be if each fold drew as many at random (Nogueira, Sechidis and Brown).
double FeatureTally::stability(double used) const {
  const auto folds = static_cast<double>(folds_);
  const double by_chance = used * (1 - used / static_cast<double>(folds_using_.size()));
  if (folds_ < 2 || by_chance <= 0) return no_value;
  double variance = 0;
  for (const double count : folds_using_) variance += count * (1 - count / folds) / (folds - 1);
  return 1 - variance / by_chance;
}

FeatureRanking FeatureTally::ranking() const {
  if (folds_ == 0) return {};
  const auto folds = static_cast<double>(folds_);
  const double used = std::accumulate(folds_using_.begin(), folds_using_.end(), 0.0) / folds;
  FeatureRanking ranking{folds_, {}, used, stability(used)};
  std::vector<double> lengths = squared_lengths_;
  std::erase(lengths, 0.0);
  std::sort(lengths.begin(), lengths.end());
  if (!lengths.empty()) ranking.scale_ratio = std::sqrt(lengths.back() / lengths[(lengths.size() - 1) / 2]);
  for (std::size_t k = 0; k < by_class_.size(); ++k) {
    for (std::uint32_t feature = 0; feature < by_class_[k].size(); ++feature) {
      const auto [count, mean, squares] = by_class_[k][feature];
      if (count == 0) continue;
      const double share = count / folds;
      const double with_zeros = squares + mean * mean * count * (1 - share);
      ranking.weights.push_back({feature, static_cast<ClassId>(k), mean * share,
                                 folds_ > 1 ? std::sqrt(with_zeros / (folds - 1)) : no_value, share});
    }
  }
  std::stable_sort(ranking.weights.begin(), ranking.weights.end(),
                   [](const auto& a, const auto& b) { return std::abs(a.weight) > std::abs(b.weight); });
  return ranking;
}

FeatureRanking rank_features(const Reader& reader, const SeriesRef& series) {
  FeatureTally tally(series.data().feature_names.size());
  reader.for_each_result(series, Reader::With::weights,
                         [&](const Batch&, const Result& result) { tally.add(result.weights); });
  return tally.ranking();
}

}  // namespace cleave
