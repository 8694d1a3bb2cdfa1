#include "registry/registry.hpp"

#include <cleave/errors.hpp>
#include <cleave/model.hpp>

#include <fmt/core.h>

namespace cleave {

Loader Registry::loader() const {
  Loader loader;
  for (const Loaded& loaded : libraries_) {
    const auto add_types = [&loaded](const auto& types, auto& known) {
      for (const auto& type : types) {
        if (known.insert(type).second) continue;
        throw InputError({loaded.library->path.string()},
                         fmt::format("the saved type '{}' is already taken by cleave itself", type.first),
                         "give it another name");
      }
    };
    add_types(loaded.contents.models, loader.models);
    add_types(loaded.contents.feature_maps, loader.feature_maps);
  }
  return loader;
}

}  // namespace cleave
