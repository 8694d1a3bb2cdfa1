#pragma once

#include <cleave/splits.hpp>

#include <cstdint>
#include <vector>

namespace cleave::splits {

// Each row's fold, where a fold is one stretch of each class's rows. A group stays whole, and without groups
// so do the rows of one time. Throws Infeasible if there are fewer of those than folds.
std::vector<std::uint32_t> deal_stretches(const Population& rows, std::size_t folds);

}  // namespace cleave::splits
