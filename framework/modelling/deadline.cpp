#include "modelling/deadline.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <iostream>
#include <mutex>

namespace cleave {

Deadline::Deadline(std::optional<double> seconds, std::string message) {
  if (!seconds) return;
  constexpr double longest = 1e9;  // more would overflow the clock
  const std::chrono::duration<double> limit(std::min(*seconds, longest));
  watcher_ = std::jthread([limit, text = std::move(message)](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    if (std::condition_variable_any().wait_for(lock, finished, limit,
                                               [&] { return finished.stop_requested(); }))
      return;
    std::cerr << text << std::endl;
    std::_Exit(1);
  });
}

}  // namespace cleave
