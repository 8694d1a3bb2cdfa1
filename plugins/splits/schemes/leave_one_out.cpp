#include "schemes.hpp"

#include <numeric>

namespace cleave::splits {
namespace {

struct LeaveEachOut : Splitter {
  SplitTraits traits() const override { return {.evidence = Evidence::rows}; }

  Splits split(const Population& rows, Random& /*random*/) const override {
    if (!rows.groups.empty()) return Splits::of_parts(rows.groups, rows.groups.count);
    Codes own{std::vector<std::uint32_t>(rows.size()), rows.size()};
    std::iota(own.of_row.begin(), own.of_row.end(), 0);
    return Splits::of_parts(std::move(own), rows.size());
  }

  std::string describe(const Population& rows, std::size_t /*folds*/) const override {
    return rows.groups.empty() ? "leave-one-out" : "leave-one-group-out";
  }
};

const bool has_leave_one_out = add_scheme<LeaveEachOut>("leave_one_out", "Each row, or each group, in turn");

}  // namespace
}  // namespace cleave::splits
