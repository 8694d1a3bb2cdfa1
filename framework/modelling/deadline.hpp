#pragma once

#include <optional>
#include <string>
#include <thread>

namespace cleave {

// Unless it is destroyed in time, prints `message` and ends the program with status 1. A plugin's fit cannot
// be stopped in any gentler way, so nothing may be written while it lives.
class Deadline {
 public:
  Deadline(std::optional<double> seconds, std::string message);

 private:
  std::jthread watcher_;
};

}  // namespace cleave
