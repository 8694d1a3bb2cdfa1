#pragma once

#include "engine/candidates.hpp"

#include <span>
#include <vector>

namespace cleave {

// A classifier for each candidate. Those that differ only in their last stage's values are fitted as one job
// (Classifier::fit_each) on each sample that their wrappers hand on. The candidates must outlive them.
std::vector<ClassifierPtr> sharing_fits(std::span<const BuiltCandidate* const> candidates);

}  // namespace cleave
