#pragma once

// What can be known of a method on a dataset before any fit.

#include "engine/footprint.hpp"
#include "engine/loaded_dataset.hpp"
#include "engine/method.hpp"

#include <functional>
#include <optional>
#include <string>

namespace cleave {

struct Prospect {
  std::string obstacle{};   // why a grid point is skipped; empty if it is not
  std::string tuned_for{};  // as in Series
  std::size_t fits = 0;     // of whole chains, for each training set
  Footprint memory{};
};

class Feasibility {
 public:
  // `smallest` makes the smallest training set, if a method splits it again.
  Feasibility(const LoadedDataset& dataset, TrainingSizes sizes, std::function<Training()> smallest)
      : dataset_(dataset),
        sizes_(sizes),
        listed_features_(listed_features(dataset.table())),
        smallest_(std::move(smallest)) {}

  // Throws InputError if the method cannot run, unless it or the dataset is a grid point.
  Prospect of(const Method& method);

 private:
  struct Inner {
    TrainingSizes sizes;
    std::size_t folds = 0;
  };

  const Inner& inner();
  Footprint footprint(const Method& method, const BuiltChain& chain);
  Prospect assess(const Method& method);
  void check_tuning_metric(const Method& method, const Component& metric, bool probabilities) const;

  const LoadedDataset& dataset_;
  TrainingSizes sizes_;
  std::size_t listed_features_;
  std::function<Training()> smallest_;
  std::optional<Inner> inner_;
};

[[noreturn]] void refuse_method(const MethodSpec& method, const LoadedDataset& dataset,
                                std::string_view reason);

// Throws InputError if the metric is not for the dataset's number of classes, or for its weights.
void check_metric(const Component& metric, const LoadedDataset& dataset);

}  // namespace cleave
