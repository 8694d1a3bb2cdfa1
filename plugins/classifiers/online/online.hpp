#pragma once

#include <cleave/registrar.hpp>

namespace cleave::online {

inline Capabilities online_capabilities() {
  return {.weights = true, .depends_on_order = true, .sparse = true};
}

void add_perceptrons(Registrar& registry);
void add_widrow_hoff(Registrar& registry);

}  // namespace cleave::online
