#pragma once

#include "runner/messages.hpp"

#include <cstddef>
#include <string>

namespace cleave::runner {

// "0.42 s", "12 s", "3 min 20 s" or "2 h 5 min".
std::string duration_text(double seconds);

// Shows on standard error how far a run is: as a bar on a terminal, and as a line now and then elsewhere.
class Progress {
 public:
  Progress(const Plan& plan, const Jobs& jobs);
  ~Progress() { erase(); }

  void count(const Computed& computed);
  // Unless it did so a moment ago. `seconds` is the time spent computing.
  void show(double seconds);
  // Takes the bar off the terminal.
  void erase();

 private:
  double effort(std::uint32_t dataset, std::uint32_t batch) const;

  const Plan& plan_;
  bool terminal_;
  bool drawn_ = false;
  double next_shown_;
  std::size_t results_ = 0;
  std::size_t finished_ = 0;
  std::size_t failed_ = 0;
  double effort_ = 0;
  double finished_effort_ = 0;
};

}  // namespace cleave::runner
