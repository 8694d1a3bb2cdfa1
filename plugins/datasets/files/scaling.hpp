#pragma once

#include "samples.hpp"

namespace cleave::files {

// A picture's width or height. If it was decoded at a fraction of its size, its last pixel may jut out.
struct Side {
  std::size_t pixels = 0;
  double length = static_cast<double>(pixels);
};

Samples scaled(Samples samples, std::size_t channels, Side width, Side height, PictureShape to);

}  // namespace cleave::files
