#pragma once

#include "engine/loaded_dataset.hpp"
#include "engine/method.hpp"
#include "engine/plan.hpp"

#include <memory>
#include <vector>

namespace cleave {

using LoadedDatasets = std::vector<std::unique_ptr<const LoadedDataset>>;

// Checks each method against each dataset, and lists the results to compute. Throws InputError.
Plan make_plan(const Experiment& experiment, const LoadedDatasets& datasets,
               const std::vector<Method>& methods, bool reuse);

// Throws InputError if the metric is not for this many classes.
void check_metric(const Component& metric, const std::string& dataset, std::size_t classes);

// Why no candidate of a method suits data of this shape, or "" if one does.
std::string infeasibility(const Method& method, const Shape& shape);
std::string infeasibility(const Classifier& classifier, const Shape& shape);

}  // namespace cleave
