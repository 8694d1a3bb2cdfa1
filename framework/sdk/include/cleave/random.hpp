#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace cleave {

// The SplitMix64 generator. Unlike the standard distributions, it gives the same draws on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  // In [0, bound). The bias is below bound / 2^64.
  std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>((static_cast<__uint128_t>(next()) * bound) >> 64U);
  }
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }  // in [0, 1)
  double normal();

  template <class Items>
  void shuffle(Items&& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

// The seed of the stream numbered `index` among those that derive from `seed`.
inline std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t index) {
  return Random(Random(seed).next() + index).next();
}

}  // namespace cleave
