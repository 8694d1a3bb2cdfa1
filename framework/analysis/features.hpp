#pragma once

#include "store/reader.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cleave {

// One feature's standardised weight in one class's function, over all the folds, zeros included.
struct FeatureWeight {
  std::uint32_t feature = 0;
  ClassId of_class = 0;
  double weight = 0;
  double sd = 0;
  double selected = 0;  // the share of the folds in which it is not 0
};

struct FeatureRanking {
  std::size_t folds = 0;               // that stored weights
  std::vector<FeatureWeight> weights;  // the largest in size first, without those that are 0 in every fold
  double used = 0;                     // the features that a fold uses, on average
  // Nogueira's index: 1 if every fold uses the same features, and about 0 if they might as well draw lots.
  // It is undefined for one fold, and where all use all the features or none.
  double stability = no_value;
  double scale_ratio = 1;  // of the largest fold's weights to the typical fold's, by their lengths
};

// Gathers the folds' weights one batch at a time.
class FeatureTally {
 public:
  explicit FeatureTally(std::size_t features) : last_fold_(features), folds_using_(features) {}

  // A fold's functions must stand together.
  void add(std::span<const FoldWeights> batch);
  FeatureRanking ranking() const;

 private:
  // Welford's running mean and sum of squared deviations, of the weights that are not 0.
  struct Moments {
    double count = 0;
    double mean = 0;
    double squares = 0;
  };

  double stability(double used) const;

  std::size_t folds_ = 0;
  std::vector<double> squared_lengths_;  // of each fold's weights
  std::vector<std::vector<Moments>> by_class_;
  std::vector<std::size_t> last_fold_;  // that used each feature, counted from 1
  std::vector<double> folds_using_;
};

FeatureRanking rank_features(const Reader& reader, const SeriesRef& series);

}  // namespace cleave
