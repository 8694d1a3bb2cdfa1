#pragma once

#include <cleave/table.hpp>
#include <cleave/trace.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace cleave {

// The steps of an iterative fit as CSV.
class TraceTable {
 public:
  static constexpr std::string_view header = "step,function,iteration,row,criterion,w0";

  explicit TraceTable(const Table& table) : table_(table) {}

  void add(const TraceStep& step);  // throws InputError past 1 GiB
  std::size_t steps() const { return steps_; }
  std::string csv() const;

 private:
  const Table& table_;
  std::string lines_;
  std::size_t steps_ = 0;
  std::size_t width_ = 0;
};

}  // namespace cleave
