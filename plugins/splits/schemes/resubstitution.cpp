#include "schemes.hpp"

#include <array>

namespace cleave::splits {
namespace {

struct Resubstitution : Splitter {
  SplitTraits traits() const override { return {.evidence = Evidence::none}; }

  Splits split(const Population& rows, Random& /*random*/) const override {
    const std::vector<std::uint32_t> all = rows.in_order();
    return Splits::of_rows(rows.size(), std::array{Splits::Fold{all, all}});
  }

  std::string describe(const Population& /*rows*/, std::size_t /*folds*/) const override {
    return "resubstitution";
  }
};

const bool has_resubstitution = add_scheme<Resubstitution>(
    "resubstitution", "Train and test on all rows: optimistic, and meant for textbook examples");

}  // namespace
}  // namespace cleave::splits
