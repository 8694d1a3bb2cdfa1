#include "engine/memory_budget.hpp"

#include <cleave/errors.hpp>
#include <cleave/memory.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cleave {

MemoryBudget::MemoryBudget(std::optional<std::size_t> configured)
    : machine_(memory_limit()), configured_(configured) {}

std::size_t MemoryBudget::for_all(std::size_t machine_sharers) const {
  return configured_ ? std::min(*configured_, machine_) : machine_ / 5 * 4 / machine_sharers;
}

std::size_t MemoryBudget::limit() const { return std::min(configured_.value_or(machine_), machine_); }

std::string MemoryBudget::limit_in_words() const {
  return (limit() < machine_ ? "`memory` allows " : "this process may use ") + bytes_text(limit());
}

void MemoryBudget::check(const std::string& config, const std::string& method, const std::string& dataset,
                         std::size_t fit_bytes, std::size_t data_bytes) const {
  if (data_bytes <= limit() && fit_bytes <= limit() - data_bytes) return;
  throw InputError(
      {config},
      fmt::format("method '{}' on dataset '{}' needs {} of memory beside {} for the data, and {}", method,
                  dataset, bytes_text(fit_bytes), bytes_text(data_bytes), limit_in_words()),
      fmt::format("{}, or give the method fewer features",
                  limit() < machine_ ? "raise `memory`" : "use a larger machine"));
}

void MemoryBudget::check_results(const std::string& config, std::size_t results, std::size_t bytes) const {
  if (bytes <= limit()) return;
  throw InputError({config},
                   fmt::format("keeping track of {} fold results needs {} of memory, and {}", results,
                               bytes_text(bytes), limit_in_words()),
                   "ask for fewer repeats, folds or methods, or divide the config");
}

std::string bytes_text(std::size_t bytes) {
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  constexpr double step = 1024;
  double amount = static_cast<double>(bytes) / step;
  std::size_t unit = 0;
  for (; amount >= step && unit + 1 < units.size(); ++unit) amount /= step;
  return fmt::format("{:.1f} {}", amount, units.at(unit));
}

}  // namespace cleave
