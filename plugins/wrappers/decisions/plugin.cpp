#include "rules.hpp"
#include "wrappers.hpp"

#include <cleave/entry.hpp>

CLEAVE_PLUGIN(registry) {
  using namespace cleave::decisions;
  add_class_weights(registry);
  add_least_cost(registry);
  add_threshold(registry);
  add_calibrate(registry);
  add_choice_models(registry);
  add_calibration_models(registry);
}
