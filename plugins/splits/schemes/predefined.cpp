#include "schemes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave::splits {
namespace {

struct Predefined : Splitter {
  SplitTraits traits() const override { return {.given = true}; }

  Splits split(const Population& rows, Random& /*random*/) const override {
    if (rows.folds.count == 0) {
      throw Infeasible(rows.is_training_set
                           ? "predefined splits need a `fold` column with several folds in each training set"
                           : "predefined splits need the dataset to name a `fold` column or a `test` file");
    }
    // The rows that are never tested form one more part.
    Codes parts = rows.folds;
    std::replace(parts.of_row.begin(), parts.of_row.end(), no_part, static_cast<std::uint32_t>(parts.count));
    ++parts.count;
    return Splits::of_parts(std::move(parts), rows.folds.count);
  }

  std::string describe(const Population& /*rows*/, std::size_t folds) const override {
    return folds == 1 ? "a separate test set" : fmt::format("{} predefined folds", folds);
  }
};

const bool has_predefined = add_scheme<Predefined>(
    "predefined", "One fold per value of the dataset's fold column, or the dataset's test file",
    {{Default::For::rows_set_aside}});

}  // namespace
}  // namespace cleave::splits
