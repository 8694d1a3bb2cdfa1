#pragma once

// exp and log for four numbers at once, to within two units of the last place. The C library's own vector
// forms exist only on some processors, and the compiler calls them only under -ffast-math.

#include <cleave/lanes.hpp>

#include <cstdint>
#include <numbers>

namespace cleave::solvers {

using Four = lanes::Narrow;
using FourBits = std::uint64_t __attribute__((vector_size(32)));

// x <- exp(x), for x <= 0. Results stop at 5e-131, so that products of two are never subnormal and slow.
[[gnu::always_inline]] inline void exponentiate(Four& x) {
  constexpr double rounder = 0x1.8p52;  // adding it leaves the nearest whole number in the lowest bits
  constexpr double ln2_high = 0x1.62e42fee00000p-1;
  constexpr double ln2_low = 0x1.a39ef35793c76p-33;
  x = x < -300 ? Four{} - 300 : x;
  const Four rounded = x * std::numbers::log2e + rounder;
  const Four doublings = rounded - rounder;
  const Four r = x - doublings * ln2_high - doublings * ln2_low;
  // Taylor's series to r^13, in even and odd halves that the processor can work on together.
  const Four square = r * r;
  Four even = Four{} + 1.0 / 479001600;
  Four odd = Four{} + 1.0 / 6227020800;
  constexpr double factorials[] = {39916800, 3628800, 362880, 40320, 5040, 720, 120, 24, 6, 2};
#pragma GCC unroll 5
  for (std::size_t i = 0; i < 10; i += 2) {
    odd = odd * square + 1 / factorials[i];
    even = even * square + 1 / factorials[i + 1];
  }
  const Four power = reinterpret_cast<Four>((reinterpret_cast<FourBits>(rounded) + 1023U) << 52U);
  x = (1 + (r + square * (even + r * odd))) * power;
}

// x <- log(1 + x), for x >= 0. With 1 + x = 2^e m, it is e log 2 + 2 atanh((m - 1) / (m + 1)).
[[gnu::always_inline]] inline void log_one_plus(Four& x) {
  const Four sum = 1 + x;
  const FourBits exponent = reinterpret_cast<FourBits>(sum * std::numbers::sqrt2) >> 52U;
  const Four power = reinterpret_cast<Four>(exponent << 52U);
  const Four doublings = reinterpret_cast<Four>(exponent | 0x4330000000000000U) - (0x1p52 + 1023);
  const Four s = (x + (1 - power)) / (sum + power);
  const Four square = s * s;
  const Four fourth = square * square;
  Four even = Four{} + 2.0 / 21;
  Four odd{};
#pragma GCC unroll 5
  for (int divisor = 17; divisor > 0; divisor -= 4) {
    even = even * fourth + 2.0 / divisor;
    odd = odd * fourth + 2.0 / (divisor + 2);
  }
  x = doublings * std::numbers::ln2 + s * (even + square * odd);
}

}  // namespace cleave::solvers
