#include "schemes.hpp"
#include "timeline.hpp"

#include <fmt/core.h>

namespace cleave::splits {
namespace {

// Tests the last blocks of N / (folds + 1) rows, each on a model of the rows before it.
struct Forward : BlockScheme {
  explicit Forward(Parameters& parameters)
      : BlockScheme(parameters, 1, "The rows just before a test block that are not trained on") {}

  Splits split(const Population& rows, Random& /*random*/) const override {
    const Timeline line(rows);
    const std::size_t count = fold_count(rows, line, 1);
    std::vector<std::size_t> starts;
    for (std::size_t left = count; left > 0; --left)
      starts.push_back(line.size() - left * (line.size() / (count + 1)));
    starts = line.cuts_near(starts);
    starts.push_back(line.size());
    std::vector<Splits::Fold> folds;
    for (std::size_t i = 0; i < count; ++i)
      folds.push_back(line.fold(line.cut_before(starts[i], gap()), starts[i], starts[i + 1], line.size()));
    return trainable(rows, std::move(folds));
  }

  std::string describe(const Population& /*rows*/, std::size_t folds) const override {
    return fmt::format("{}-fold forward validation{}", folds, gap_in_words());
  }
};

const bool has_forward = add_scheme<Forward>(
    "forward", "Consecutive blocks, each tested on a model of its past", {{Default::For::rows_in_time}});

}  // namespace
}  // namespace cleave::splits
