#pragma once

#include "engine/loaded_dataset.hpp"

#include <cleave/training.hpp>

#include <cstddef>

namespace cleave {

// A method tuned and fitted on all of a table's rows, but those set aside as its test set.
struct WholeFit {
  TrainingSet training;
  ModelPtr model;      // of training.sample()
  std::size_t errors;  // among the training rows, each of which gets a finite score
};

// Throws InputError before fitting, if the method does not suit the data or the memory.
WholeFit fit_whole(const Experiment& experiment, const LoadedDataset& dataset, const MethodSpec& spec,
                   const Registry& registry, Trace trace);

}  // namespace cleave
