#pragma once

// The wrappers for tables with many features.

#include <cleave/registrar.hpp>

namespace cleave::features {

void add_select(Registrar& registry);
void add_pls(Registrar& registry);
void add_log(Registrar& registry);
void add_tfidf(Registrar& registry);

}  // namespace cleave::features
