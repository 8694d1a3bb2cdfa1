#pragma once

#include <cleave/types.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace cleave {

// One step of an iterative method, for `cleave fit --trace`.
struct TraceStep {
  std::string function;               // which discriminant changed, such as the name of its class
  std::size_t iteration = 0;          // the epoch or iteration, from 1
  std::optional<RowId> row{};         // the row that caused the step, from Sample::row_ids()
  std::optional<double> criterion{};  // the value being minimised, where it is known
  std::span<const double> weights;    // after the step
  double bias = 0;
};

using Trace = std::function<void(const TraceStep&)>;

}  // namespace cleave
