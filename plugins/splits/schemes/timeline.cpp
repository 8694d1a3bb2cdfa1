#include "timeline.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::splits {

Timeline::Timeline(const Population& rows) : rows_(rows), order_(rows.in_order()) {
  for (std::size_t place = 0; place < size(); ++place) {
    if (place == 0 || rows.times.empty() || rows.times[order_[place]] != rows.times[order_[place - 1]])
      cuts_.push_back(place);
  }
  cuts_.push_back(size());
}

std::vector<std::size_t> Timeline::cuts_near(const std::vector<std::size_t>& places) const {
  std::vector<std::size_t> found;
  std::size_t last = 0;
  for (const std::size_t place : places) {
    auto next = static_cast<std::size_t>(std::lower_bound(cuts_.begin(), cuts_.end(), place) - cuts_.begin());
    if (next > 0 && place - cuts_[next - 1] < cuts_[next] - place) --next;
    last = std::clamp(next, last + 1, moments() - (places.size() - found.size()));
    found.push_back(cuts_[last]);
  }
  return found;
}

std::size_t Timeline::cut_before(std::size_t place, std::size_t gap) const {
  return *std::prev(std::upper_bound(cuts_.begin(), cuts_.end(), place - std::min(gap, place)));
}

std::size_t Timeline::cut_after(std::size_t place, std::size_t gap) const {
  return *std::lower_bound(cuts_.begin(), cuts_.end(), std::min(place + gap, size()));
}

Splits::Fold Timeline::fold(std::size_t past, std::size_t first, std::size_t last, std::size_t future) const {
  const std::span<const std::uint32_t> order = order_;
  Splits::Fold fold{{order.begin(), order.first(past).end()},
                    {order.subspan(first).begin(), order.first(last).end()}};
  fold.training.insert(fold.training.end(), order.subspan(future).begin(), order.end());
  if (rows_.groups.empty()) return fold;
  const std::vector<std::uint32_t>& group_of = rows_.groups.of_row;
  std::vector<bool> is_tested(rows_.groups.count);
  for (const std::uint32_t row : fold.test) is_tested[group_of[row]] = true;
  std::erase_if(fold.training, [&](std::uint32_t row) { return is_tested[group_of[row]]; });
  return fold;
}

BlockScheme::BlockScheme(Parameters& parameters, std::size_t fewest_folds, const char* gap_help)
    : fewest_folds_(fewest_folds),
      folds_(parameters.count("folds", 5, {static_cast<double>(fewest_folds), 1000},
                              "The number of blocks that are tested")),
      gap_(parameters.count("gap", 0, non_negative, gap_help)) {}

std::size_t BlockScheme::fold_count(const Population& rows, const Timeline& line, std::size_t spare) const {
  const std::size_t folds =
      rows.is_training_set ? std::clamp(line.moments() - spare, fewest_folds_, folds_) : folds_;
  if (folds + spare <= line.moments()) return folds;
  throw Infeasible(fmt::format("{} folds need at least {} {}, but there are {}", folds, folds + spare,
                               rows.times.empty() ? "rows" : "different times", line.moments()));
}

Splits BlockScheme::trainable(const Population& rows, std::vector<Splits::Fold> folds) const {
  const std::size_t untrained = std::erase_if(folds, [](const auto& fold) { return fold.training.empty(); });
  if (untrained == 0 || (rows.is_training_set && !folds.empty())) return Splits::of_rows(rows.size(), folds);
  if (rows.groups.empty())
    throw Infeasible(fmt::format("a gap of {} leaves a fold with no row to train on", gap_));
  throw Infeasible(fmt::format(
      "a fold has no row to train on, since it may use no group that it tests{}; to test new subjects use "
      "kfold, and to test later rows of the same subjects put the `group` column under `drop`",
      gap_ > 0 ? ", nor its gap" : ""));
}

std::string BlockScheme::gap_in_words() const {
  return gap_ > 0 ? fmt::format(" with a gap of {}", gap_) : "";
}

}  // namespace cleave::splits
