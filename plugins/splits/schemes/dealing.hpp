#pragma once

// Stratified splits hand out tickets, each naming a part: first to one class's rows, then to the next's.

#include <cleave/splits.hpp>

#include <cstdint>
#include <vector>

namespace cleave::splits {

using Tickets = std::vector<std::uint32_t>;

// 0, 1, ... folds - 1, 0, 1 and so on, which keeps folds within one row of each other, overall and by class.
Tickets tickets_in_turn(std::size_t rows, std::size_t folds);

// Each row's part, with each class's tickets shuffled.
std::vector<std::uint32_t> deal_shuffled(const Population& rows, Tickets tickets, Random& random);

}  // namespace cleave::splits
