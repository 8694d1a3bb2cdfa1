#pragma once

#include <cleave/padded_rows.hpp>

#include <span>

// The two products of every pass. Values lie row after row, with one for each function.
namespace cleave::solvers {

// value(row, f) = functions[f] . row
void multiply_rows(const PaddedRows& functions, std::span<const double* const> rows, double* values);

// sums[f] += value(row, f) row, over the rows
void add_rows(const double* values, std::span<const double* const> rows, PaddedRows& sums);

}  // namespace cleave::solvers
