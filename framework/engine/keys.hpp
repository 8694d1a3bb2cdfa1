#pragma once

// The hashes that name results by their content.

#include "engine/loading.hpp"
#include "engine/method.hpp"
#include "engine/plan.hpp"

#include <cleave/table.hpp>

namespace cleave {

Hash data_hash(const Table& table);
Hash splits_hash(const Scheme& scheme, std::uint64_t seed);

// The program, the SDK's library and the plugin libraries that the experiment uses.
std::vector<PlannedBinary> binaries_in_use(const Experiment& experiment, const LoadedDatasets& datasets,
                                           const std::vector<Method>& methods);

// The plan must have its binaries.
Hash method_hash(const Method& method, const Plan& plan);
// Counts only for a method that validates.
Hash inner_hash(const InnerValidation& inner);
Hash metrics_hash(const Experiment& experiment, const Plan& plan);
Series keyed_series(const PlannedDataset& dataset, const Hash& method, const Hash& inner,
                    const Hash& metrics);

Hash plan_digest(const Plan& plan);

}  // namespace cleave
