#include "nearest.hpp"

#include <cleave/plugin.hpp>

#include <fmt/core.h>

void cleave::nearest::check_row_length(std::size_t length, std::size_t features) {
  if (length == features) return;
  throw InputError(fmt::format("the model takes {} features, not {}", features, length));
}

CLEAVE_PLUGIN(registry) {
  cleave::nearest::add_nearest_mean(registry);
  cleave::nearest::add_nearest_neighbor(registry);
}
