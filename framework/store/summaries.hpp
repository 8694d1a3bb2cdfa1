#pragma once

#include "store/connection.hpp"

#include <cstddef>
#include <cstdint>

namespace cleave::store {

// If all the repeat's folds are done, stores its pooled values and confusion counts.
void pool_repeat(Connection& database, const SeriesRef& series, Id id, std::uint32_t repeat,
                 const Pool& pool);

// Stores mean, sd and pooled for each number of repeats that some plan asks of the series and that is done.
void summarise(Connection& database, Id series, std::size_t metrics);

}  // namespace cleave::store
