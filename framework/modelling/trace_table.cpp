#include "modelling/trace_table.hpp"

#include "output/text_table.hpp"

#include <cleave/errors.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cleave {

void TraceTable::add(const TraceStep& step) {
  constexpr std::size_t most_bytes = 1U << 30U;
  if (lines_.size() > most_bytes)
    throw InputError("the trace is past its limit of 1 GiB; trace a smaller problem");
  width_ = std::max(width_, step.weights.size());
  lines_ += fmt::format("{},", ++steps_);
  append_csv_field(lines_, step.function);
  lines_ += fmt::format(
      ",{},{},{},{},{}\n", step.iteration, step.row ? std::to_string(table_.row_number(*step.row)) : "",
      step.criterion ? fmt::format("{}", *step.criterion) : "", step.bias, fmt::join(step.weights, ","));
}

std::string TraceTable::csv() const {
  std::string names(header);
  for (std::size_t j = 1; j <= width_; ++j) names += fmt::format(",w{}", j);
  return names + "\n" + lines_;
}

}  // namespace cleave
