#pragma once

#include <cleave/splits.hpp>

namespace cleave::splits {

// Gives each whole group to a part, so that part p holds close to shares[p] of every class and none is
// empty. Returns each row's part. Throws Infeasible if there are fewer groups than parts.
std::vector<std::uint32_t> balance_groups(const Population& rows, const std::vector<double>& shares,
                                          Random& random);

}  // namespace cleave::splits
