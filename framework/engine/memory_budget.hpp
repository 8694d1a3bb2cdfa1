#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace cleave {

// Larger blocks go back to the kernel when they are freed.
inline constexpr std::size_t largest_heap_block = std::size_t{32} << 20U;

// What a fit may take: the config's `memory`, within what this process may use.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::optional<std::size_t> configured);

  // What fits that run at once keep within: the config's `memory`, else most of a share of the machine.
  std::size_t for_all(std::size_t machine_sharers) const;

  // Throws InputError, placed in `config`, unless one fit alone has room beside the data.
  void check(const std::string& config, const std::string& method, const std::string& dataset,
             std::size_t fit_bytes, std::size_t data_bytes) const;
  // Likewise, unless there is room to keep track of so many results.
  void check_results(const std::string& config, std::size_t results, std::size_t bytes) const;

 private:
  std::size_t limit() const;
  std::string limit_in_words() const;

  std::size_t machine_;
  std::optional<std::size_t> configured_;
};

// "1.5 GiB"
std::string bytes_text(std::size_t bytes);

}  // namespace cleave
