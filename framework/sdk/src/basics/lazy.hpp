#pragma once

#include <tbb/collaborative_call_once.h>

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

 private:
  mutable tbb::collaborative_once_flag once_;
  mutable std::optional<T> value_;
};

// A Lazy for each key. The lock covers only the look-up.
template <class Key, class T>
class LazyMap {
 public:
  template <class Make>
  const T& get(const Key& key, const Make& make) const {
    std::unique_lock lock(mutex_);
    const Lazy<T>& value = values_[key];
    lock.unlock();
    return value.get(make);
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<Key, Lazy<T>> values_;
};

}  // namespace cleave::detail
