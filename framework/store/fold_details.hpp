#pragma once

#include "engine/result.hpp"
#include "store/connection.hpp"

#include <vector>

namespace cleave::store {

// The weights and tuning paths of a batch of folds that is done.

void store_details(Connection& database, Id series, const PlannedDataset& dataset, const Batch& batch,
                   const Result& result);

std::vector<FoldWeights> read_weights(Connection& database, Id series, const PlannedDataset& dataset,
                                      const Batch& batch);
std::vector<PathPoint> read_path(Connection& database, Id series, const Batch& batch);

}  // namespace cleave::store
