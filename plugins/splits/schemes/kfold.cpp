#include "dealing.hpp"
#include "group_balance.hpp"
#include "schemes.hpp"
#include "stretches.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave::splits {
namespace {

class KFold : public Splitter {
 public:
  explicit KFold(Parameters& parameters)
      : folds_(parameters.count("folds", 10, {2}, "The number of folds")),
        repeats_(declare_repeats(parameters)),
        shuffle_(parameters.flag("shuffle", true, "If false, each fold is a stretch of each class's rows")) {
    if (!shuffle_ && repeats_ > 1) throw InputError("without shuffling, every repeat would be the same");
  }

  SplitTraits traits() const override { return {.ordered = !shuffle_, .repeats = repeats_}; }

  Splits split(const Population& rows, Random& random) const override {
    const std::size_t folds = fold_count(rows);
    if (folds > rows.size()) {
      throw Infeasible(
          fmt::format("{} folds need at least as many rows, but there are {}", folds, rows.size()));
    }
    return Splits::of_parts({assign(rows, folds, random), folds}, folds);
  }

  std::string describe(const Population& rows, std::size_t folds) const override {
    return fmt::format("{}-fold cross-validation{}{}", folds, shuffle_ ? "" : " without shuffling",
                       rows.groups.empty() ? "" : " by group");
  }

  std::optional<Value::Map> for_tuning() const override {
    if (shuffle_) return std::nullopt;
    return Value::Map{{"folds", 5}, {"shuffle", false}};
  }

 private:
  // Inside a training set, no more than its smallest class or its groups can fill.
  std::size_t fold_count(const Population& rows) const {
    if (!rows.is_training_set) return folds_;
    std::size_t folds = rows.groups.empty() ? folds_ : std::min(folds_, rows.groups.count);
    for (const std::size_t size : rows.class_sizes()) {
      if (size > 0) folds = std::min(folds, size);
    }
    return std::max<std::size_t>(folds, 2);
  }

  std::vector<std::uint32_t> assign(const Population& rows, std::size_t folds, Random& random) const {
    if (!shuffle_) return deal_stretches(rows, folds);
    if (!rows.groups.empty()) return balance_groups(rows, std::vector<double>(folds, 1), random);
    return deal_shuffled(rows, tickets_in_turn(rows.size(), folds), random);
  }

  std::size_t folds_;
  std::size_t repeats_;
  bool shuffle_;
};

const bool has_kfold = add_scheme<KFold>("kfold", "Stratified folds, each tested once",
                                         {{Default::For::rows},
                                          {Default::For::rows_in_series, {{"shuffle", false}}},
                                          {Default::For::inner_rows, {{"folds", 5}}}});

}  // namespace
}  // namespace cleave::splits
