#pragma once

#include "runner/messages.hpp"

#include <cstddef>

namespace cleave::runner {

// Of this process, with its program and mapped files.
Resident resident_memory();

// Upper bounds on a run's resident bytes.
struct Peak {
  std::size_t usual = 0;
  std::size_t ill_conditioned = 0;  // if every fit falls back on a QR factorisation
};

// With so many threads, whose fits keep within `budget` where they can.
Peak peak_memory(const Ready& ready, std::size_t threads, std::size_t budget);

}  // namespace cleave::runner
