#pragma once

// The parts of a plan that say what its methods and datasets are.

#include "engine/loaded_dataset.hpp"
#include "engine/plan.hpp"

namespace cleave {

PlannedMethod describe_method(const MethodSpec& spec);
PlannedDataset describe_dataset(const LoadedDataset& loaded, const Experiment& experiment);
// Adds what only a drawn repeat can tell.
void describe_splits(PlannedDataset& dataset, const LoadedDataset& loaded, const Repeat& repeat);

}  // namespace cleave
