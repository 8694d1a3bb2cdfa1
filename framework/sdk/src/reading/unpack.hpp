#pragma once

#include <cleave/input.hpp>

namespace cleave {

// Unpacks gzip or bzip2, known by their first bytes, and returns anything else as it is.
Input unpacked(Input input);

}  // namespace cleave
