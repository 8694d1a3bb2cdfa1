#include "nearest.hpp"

#include <cleave/plugin.hpp>

#include <fmt/core.h>

void cleave::nearest::check_row_length(const arma::mat& rows, std::size_t features) {
  if (rows.n_rows == features) return;
  throw InputError(fmt::format("the model takes {} features, not {}", features, rows.n_rows));
}

CLEAVE_PLUGIN(registry) {
  cleave::nearest::add_nearest_mean(registry);
  cleave::nearest::add_nearest_neighbor(registry);
}
