#pragma once

#include <cleave/affine.hpp>
#include <cleave/sample.hpp>

namespace cleave {

// Subtracts each feature's mean and divides by its standard deviation (divisor N). A constant feature gets
// the scale 0.
Affine standardizing_map(const Sample& sample);

}  // namespace cleave
