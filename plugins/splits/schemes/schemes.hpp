#pragma once

#include <cleave/errors.hpp>
#include <cleave/registrar.hpp>
#include <cleave/splits.hpp>

#include <string>

namespace cleave::splits {

Registrar& schemes();

// Each scheme's file ends by calling this, so no list of them needs editing.
template <class Scheme>
bool add_scheme(std::string name, std::string summary, const std::vector<Default>& defaults = {}) {
  schemes().add<Scheme>(std::move(name), std::move(summary), {.defaults = defaults});
  return true;
}

inline std::size_t declare_repeats(Parameters& parameters) {
  return parameters.count("repeats", 1, {1, 100'000}, "How many times the rows are shuffled and split");
}

}  // namespace cleave::splits
