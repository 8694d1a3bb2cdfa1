#pragma once

#include <cleave/registrar.hpp>

namespace cleave::decisions {

void add_class_weights(Registrar& registry);
void add_least_cost(Registrar& registry);
void add_threshold(Registrar& registry);
void add_calibrate(Registrar& registry);

}  // namespace cleave::decisions
