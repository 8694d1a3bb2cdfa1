#pragma once

#include "tabular/encoding.hpp"
#include "tabular/naming.hpp"
#include "tabular/sheet.hpp"

#include <span>
#include <string>
#include <vector>

namespace cleave::tabular {

// Decides from the training rows what each column is. `labels` are theirs.
std::vector<ColumnUse> decide_uses(Sheet& sheet, std::span<const Wish> wishes, const ColumnRules& rules,
                                   std::span<const ClassId> labels);

// Refuses the first word in a column that must hold numbers.
void require_numbers(const Sheet& sheet, std::size_t column);

// Applies `letter_case` to a column's values. Calls refuse(row, problem, remedy) if the config must choose.
void settle_letter_case(Levels& column, ColumnRules::LetterCase rule, const char* noun,
                        const std::function<void(std::size_t, std::string_view, std::string_view)>& refuse);

}  // namespace cleave::tabular
