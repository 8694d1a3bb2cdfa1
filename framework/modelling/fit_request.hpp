#pragma once

// Checks on what `cleave fit` was asked for, before any data is read. Each throws InputError.

#include "modelling/commands.hpp"

namespace cleave {

const DatasetSpec& requested_dataset(const Experiment& experiment, const FitRequest& request);
// It must be one whose models can be saved.
const MethodSpec& requested_method(const Experiment& experiment, const FitRequest& request);

// A slip of the keyboard must not replace data, results or a config.
void check_fit_outputs(const Experiment& experiment, const FitRequest& request);

}  // namespace cleave
