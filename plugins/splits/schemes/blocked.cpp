#include "schemes.hpp"
#include "timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave::splits {
namespace {

// Tests each block of consecutive rows on a model of the others. The first N mod folds have one row more.
struct Blocked : BlockScheme {
  explicit Blocked(Parameters& parameters)
      : BlockScheme(parameters, 2, "The rows on each side of a test block that are not trained on") {}

  Splits split(const Population& rows, Random& /*random*/) const override {
    const Timeline line(rows);
    const std::size_t count = fold_count(rows, line, 0);
    std::vector<std::size_t> ends;
    for (std::size_t i = 1; i < count; ++i)
      ends.push_back(i * (line.size() / count) + std::min(i, line.size() % count));
    ends = line.cuts_near(ends);
    ends.push_back(line.size());
    std::vector<Splits::Fold> folds;
    std::size_t start = 0;
    for (const std::size_t end : ends) {
      folds.push_back(line.fold(line.cut_before(start, gap()), start, end, line.cut_after(end, gap())));
      start = end;
    }
    return trainable(rows, std::move(folds));
  }

  std::string describe(const Population& /*rows*/, std::size_t folds) const override {
    return fmt::format("{}-fold blocked validation{}", folds, gap_in_words());
  }
};

const bool has_blocked = add_scheme<Blocked>("blocked", "Consecutive blocks, each tested once");

}  // namespace
}  // namespace cleave::splits
