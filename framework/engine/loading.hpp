#pragma once

#include "engine/loaded_dataset.hpp"

#include <memory>
#include <span>
#include <vector>

namespace cleave {

using LoadedDatasets = std::vector<std::unique_ptr<const LoadedDataset>>;

// Reads some of an experiment's datasets. One with `per` gives a dataset for each value. Throws InputError.
LoadedDatasets load_datasets(std::span<const DatasetSpec> specs, const Experiment& experiment,
                             const Registry& registry, bool reuse);

// The dataset's file, or else its plugin's name.
std::string source_name(const Component& source);

}  // namespace cleave
