#pragma once

// Numbers that are names. 1, +1 and 1.0 are one name, but 250.1 and 250.10 are two, and so are 007.1 and
// 07.1.

#include "tabular/levels.hpp"

#include <span>

namespace cleave::tabular {

// Whether 007 and 07 are two names, where all are whole numbers.
enum class Padding { tells_apart, ignored };

// Whether the column must be read again as it is written.
bool spelling_matters(const Levels& read, Padding padding);

// `spelled` in place of `read`, unless all are numbers and none of the first rows' numbers has two spellings.
Levels with_spelling(Levels read, Levels spelled, std::size_t rows_to_judge);

// The columns, one below the other, reading their files again if spelling matters. `kept` lists the rows in
// use, unless all are.
Levels read_names(std::span<const Column> columns, Padding padding, std::span<const RowId> kept = {},
                  Spelling spelling = Spelling::unless_numeric);

}  // namespace cleave::tabular
