#include "wrappers.hpp"

#include <cleave/entry.hpp>

CLEAVE_PLUGIN(registry) {
  cleave::features::add_select(registry);
  cleave::features::add_pls(registry);
  cleave::features::add_log(registry);
  cleave::features::add_tfidf(registry);
}
