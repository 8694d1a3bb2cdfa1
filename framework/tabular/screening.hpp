#pragma once

// Applies the tests for columns that give the class away. Pixels, arrays and word counts are exempt.

#include "tabular/sheet.hpp"

#include <cleave/types.hpp>

#include <span>
#include <vector>

namespace cleave::tabular {

// Gives the identifiers among the columns of numbers that are open to doubt. Refuses subjects and the label
// twice.
std::vector<std::size_t> screen_numbers(Sheet& sheet, std::vector<bool> is_open,
                                        std::span<const ClassId> labels);

// These take a column that has been read as text. With `by_name`, a subject's name is evidence enough.

// Refuses subjects and the label twice.
void screen_text(const Sheet& sheet, std::size_t column, std::span<const ClassId> labels, bool by_name);

void refuse_subjects(const Sheet& sheet, std::size_t column, std::span<const ClassId> labels, bool by_name);

}  // namespace cleave::tabular
