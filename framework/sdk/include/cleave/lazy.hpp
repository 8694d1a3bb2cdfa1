#pragma once

// For the framework itself: it needs oneTBB, which plugins do not.

#include <tbb/collaborative_call_once.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

namespace cleave::detail {

// A value made on first use. Threads that wait for it help with its parallel loops.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(const Make& make) const {
    tbb::collaborative_call_once(once_, [&] { value_.emplace(make()); });
    return *value_;
  }

  // Makes the value unless another thread has begun to. Threads that need the same several values call
  // this on each first, and so divide the work instead of queueing behind one another.
  template <class Make>
  void offer(const Make& make) const {
    if (!offered_.test_and_set()) get(make);
  }

 private:
  mutable tbb::collaborative_once_flag once_;
  mutable std::atomic_flag offered_;
  mutable std::optional<T> value_;
};

// A Lazy for each key. The lock covers only the look-up.
template <class Key, class T>
class LazyMap {
 public:
  const Lazy<T>& operator[](const Key& key) const {
    const std::scoped_lock lock(mutex_);
    return values_[key];
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<Key, Lazy<T>> values_;
};

}  // namespace cleave::detail
