#include "schemes.hpp"

#include <cleave/entry.hpp>

cleave::Registrar& cleave::splits::schemes() {
  static Registrar added;
  return added;
}

CLEAVE_PLUGIN(registry) { registry = cleave::splits::schemes(); }
