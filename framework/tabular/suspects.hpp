#pragma once

// Tests for columns that are not what they seem.

#include "tabular/sheet.hpp"

#include <cleave/types.hpp>

#include <span>
#include <vector>

namespace cleave::tabular {

// In fewer rows, a counter or all-different text may be chance.
inline constexpr std::size_t least_rows_for_identifiers = 20;

// The columns of whole numbers that rise by one from row to row, each with its first number.
std::vector<std::pair<std::size_t, double>> find_counters(const Sheet& sheet);

bool is_text_identifier(const Levels& column);

bool is_mostly_dates(const Levels& column);

// A column called a date, of spreadsheet serial numbers, Unix times or numbers such as 20240131.
bool holds_date_numbers(const Sheet& sheet, std::size_t column);

// Numbers that would be read as text, for a unit, a currency sign or another decimal mark. Gives one of them.
const Level* find_disguised_number(const Levels& column);

// Many repeated values, each of one class only.
bool names_subjects(const Levels& column, std::span<const ClassId> labels);

}  // namespace cleave::tabular
