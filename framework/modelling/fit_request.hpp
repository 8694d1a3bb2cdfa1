#pragma once

// What `cleave fit` was asked for. Each throws InputError.

#include "engine/loading.hpp"
#include "modelling/commands.hpp"

namespace cleave {

// The config's entry, and then one of the datasets that it loads as: with `per` there are several.
const DatasetSpec& requested_dataset(const Experiment& experiment, const FitRequest& request);
const LoadedDataset& requested_piece(const LoadedDatasets& pieces, const Experiment& experiment,
                                     const FitRequest& request);
// It must be one whose models can be saved.
const MethodSpec& requested_method(const Experiment& experiment, const FitRequest& request);

// A slip of the keyboard must not replace data, results or a config.
void check_fit_outputs(const Experiment& experiment, const FitRequest& request);

}  // namespace cleave
