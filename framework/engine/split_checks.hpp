#pragma once

#include <cleave/errors.hpp>
#include <cleave/splits.hpp>

namespace cleave {

// Splits that a plugin gave, as opposed to declined to give.
struct UnsoundSplits : Infeasible {
  using Infeasible::Infeasible;
};

// Throws UnsoundSplits unless each fold has rows to test and to train on, no row is tested twice, and no fold
// trains on a row or a group that it tests. A scheme's traits may excuse the last.
void check_splits(const Splits& splits, const Population& rows, const SplitTraits& traits);

}  // namespace cleave
