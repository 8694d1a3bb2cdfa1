#pragma once

// The hashes that name results by their content.

#include "engine/method.hpp"
#include "engine/plan.hpp"

#include <cleave/table.hpp>

namespace cleave {

Hash data_hash(const Table& table);
Hash splits_hash(const Validation& validation, std::uint64_t seed);

// The program, the SDK's library and the plugin libraries that the experiment uses.
std::vector<PlannedBinary> binaries_in_use(const Experiment& experiment, const std::vector<Method>& methods);

// All that goes into a series' key but the dataset. The plan must have its binaries.
Hash method_hash(const Experiment& experiment, const MethodSpec& spec, const Method& method,
                 const Plan& plan);
Hash series_key(const PlannedDataset& dataset, const Hash& method);

Hash plan_digest(const Plan& plan);

}  // namespace cleave
