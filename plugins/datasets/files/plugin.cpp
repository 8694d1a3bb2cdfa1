#include "formats.hpp"

#include <cleave/entry.hpp>

CLEAVE_PLUGIN(registry) {
  cleave::files::add_csv(registry);
  cleave::files::add_arff(registry);
  cleave::files::add_libsvm(registry);
  cleave::files::add_arrays(registry);
  cleave::files::add_images(registry);
  cleave::files::add_xlsx(registry);
  cleave::files::add_mat(registry);
  cleave::files::add_statistics(registry);
}
