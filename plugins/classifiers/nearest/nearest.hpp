#pragma once

#include <cleave/registrar.hpp>

#include <armadillo>

namespace cleave::nearest {

// Throws InputError unless the rows have that many features.
void check_row_length(const arma::mat& rows, std::size_t features);

void add_nearest_mean(Registrar& registry);
void add_nearest_neighbor(Registrar& registry);

}  // namespace cleave::nearest
