#pragma once

// Two ways in which standardised rows still defeat a solver, and their remedies.

#include <cleave/padded_rows.hpp>
#include <cleave/sample.hpp>

#include <optional>

namespace cleave::solvers {

// Nothing if products of the rows, with `ridge` on their diagonal, keep enough digits in every direction.
// Else a map to uncorrelated coordinates of variance 1, which drops only what is rounding in the rows
// themselves. With a ridge, its directions are orthogonal to one another and to all that it drops.
std::optional<Affine> whitening_if_needed(const Sample& sample, double ridge);

inline constexpr double sliver = 1e-4;            // of a standard deviation
inline constexpr double rounding_sliver = 1e-14;  // one value, written in two ways

// Given rows as `scaling` standardised them: nothing, unless a few far values squeeze most of a feature's
// into a sliver. Then a scaling that centres and widens that sliver.
std::optional<Affine> scaling_of_the_bulk(const PaddedRows& rows, const Affine& scaling);

}  // namespace cleave::solvers
