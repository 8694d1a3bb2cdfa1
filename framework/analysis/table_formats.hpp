#pragma once

#include "analysis/text_table.hpp"

#include <ostream>

namespace cleave {

// The writers behind print_table.
void print_aligned(std::ostream& out, const TextTable& table);
void print_markdown(std::ostream& out, const TextTable& table);
void print_latex(std::ostream& out, const TextTable& table);
void print_csv(std::ostream& out, const TextTable& table);
void print_json_rows(std::ostream& out, const TextTable& table);  // with no line break after the list

}  // namespace cleave
