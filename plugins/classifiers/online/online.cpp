#include "online.hpp"

#include <cleave/entry.hpp>

CLEAVE_PLUGIN(registry) {
  cleave::online::add_perceptrons(registry);
  cleave::online::add_widrow_hoff(registry);
}
