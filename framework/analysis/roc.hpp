#pragma once

#include "engine/result.hpp"

#include <cstddef>
#include <vector>

namespace cleave {

// The true positive rate of one class against the rest, at the false positive rates 0, 1/steps, ... 1.
// It is the mean of the folds' curves, since different models' scores are not on one scale, and is empty if
// no fold has rows on both sides.
std::vector<double> mean_roc(const Predictions& predictions, std::size_t classes, std::size_t target,
                             std::size_t steps);

}  // namespace cleave
