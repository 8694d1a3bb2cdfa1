#pragma once

#include "analysis/inference/formula.hpp"
#include "analysis/standings.hpp"

#include <optional>
#include <vector>

namespace cleave {

// Leaving rows out can tilt a training set against their class. A method that follows the classes' sizes then
// scores below chance, and noise seems to beat it. These take any method's predictions in each repeat.

// Whether each training set's commonest class is right less often than one class would be throughout.
bool is_tilted(const PlannedDataset& data, const std::vector<Predictions>& repeats);

struct ConstantRule {
  double score = 0;
  std::vector<Predictions> repeats;
};

// The best constant prediction, if following the training sets' commonest class scores below it.
std::optional<ConstantRule> constant_to_beat(const PlannedDataset& data, const Formula& formula,
                                             std::vector<Predictions> repeats);

// Whether the first score is the worse by more than rounding.
bool is_worse(double score, double other, bool higher_is_better);

}  // namespace cleave
