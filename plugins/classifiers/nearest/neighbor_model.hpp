#pragma once

#include "neighbor_index.hpp"

#include <cleave/registrar.hpp>

namespace cleave::nearest {

// Whether rows of this weight in all are enough for k votes.
bool fills_places(double total_weight, std::size_t k);

// A model for each k. They share their searches.
std::vector<ModelPtr> neighbor_models(const IndexPtr& index, const std::vector<std::size_t>& ks);

void add_neighbor_model(Registrar& registry);

}  // namespace cleave::nearest
