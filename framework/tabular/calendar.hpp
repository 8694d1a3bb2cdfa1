#pragma once

// Columns of dates.

#include "tabular/levels.hpp"

#include <cleave/dataset.hpp>

#include <vector>

namespace cleave::tabular {

// The `given` order, else the one that some date shows. Refuses a column that leaves it open.
ColumnRules::DateOrder settle_date_order(const Column& column, const Levels& dates,
                                         ColumnRules::DateOrder given);

// Each level as days since 1970, and then a missing cell. Refuses a level that is no date.
std::vector<double> level_days(const Column& column, const Levels& found, ColumnRules::DateOrder order);

}  // namespace cleave::tabular
