#pragma once

#include <cleave/registrar.hpp>

#include <cstddef>

namespace cleave::nearest {

// Throws InputError unless rows of this length have the model's features.
void check_row_length(std::size_t length, std::size_t features);

void add_nearest_mean(Registrar& registry);
void add_nearest_neighbor(Registrar& registry);

}  // namespace cleave::nearest
