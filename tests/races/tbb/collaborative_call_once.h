#pragma once

// What cleave's Lazy needs of oneTBB, in terms that ThreadSanitizer can follow.

#include <atomic>
#include <mutex>

namespace tbb {

struct collaborative_once_flag {
  std::atomic<bool> done = false;
  std::mutex mutex;
};

template <class Make>
void collaborative_call_once(collaborative_once_flag& flag, const Make& make) {
  if (flag.done.load(std::memory_order_acquire)) return;
  const std::scoped_lock lock(flag.mutex);
  if (flag.done.load(std::memory_order_relaxed)) return;
  make();
  flag.done.store(true, std::memory_order_release);
}

}  // namespace tbb
