#pragma once

#include <string>

namespace cleave::files {

// Loads lib/cleave/readers/NAME.so, for good, and gives the address of its cleave_NAME_reader.
const void* load_reader(const std::string& name);

template <class Reader>
Reader lazy_reader(const std::string& name) {
  return *static_cast<const Reader*>(load_reader(name));
}

}  // namespace cleave::files
