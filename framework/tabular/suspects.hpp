#pragma once

// Tests for columns that are not what they seem.

#include "tabular/sheet.hpp"

namespace cleave::tabular {

bool is_mostly_dates(const Levels& column);

// A column called a date, of spreadsheet serial numbers, Unix times or numbers such as 20240131.
bool holds_date_numbers(const Sheet& sheet, std::size_t column);

// np.float64(1.5), tensor(0.5) or Decimal('1.5').
bool is_printed_object(std::string_view text);

// Numbers that would be read as text, for a unit, a currency sign or another decimal mark. Gives one of them.
const Level* find_disguised_number(const Levels& column);

}  // namespace cleave::tabular
