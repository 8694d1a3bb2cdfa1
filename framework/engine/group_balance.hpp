#pragma once

#include "engine/splits.hpp"

#include <cleave/random.hpp>

namespace cleave {

// Gives each whole group to a part, so that part p holds close to shares[p] of every class and none is
// empty. Returns each row's part. There must be at least as many groups as parts.
std::vector<std::uint32_t> balance_groups(const OldPopulation& population, const DenseCodes& groups,
                                          const std::vector<double>& shares, Random& random);

}  // namespace cleave
