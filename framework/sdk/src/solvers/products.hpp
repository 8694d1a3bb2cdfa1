#pragma once

#include <cleave/padded_rows.hpp>
#include <cleave/row_operator.hpp>

#include <span>

// The two products of every pass. Values lie function after function, with one for each row. In single
// precision, each number of the rows, the functions and the sums is a pair of floats.
namespace cleave::solvers {

// value(row, f) = functions[f] . row
void multiply_rows(const PaddedRows& functions, std::span<const double* const> rows, double* values,
                   Precision precision);

// sums[f] += value(row, f) row, over the rows
void add_rows(const double* values, std::span<const double* const> rows, PaddedRows& sums,
              Precision precision);

}  // namespace cleave::solvers
