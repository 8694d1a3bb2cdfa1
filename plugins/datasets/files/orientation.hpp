#pragma once

#include "samples.hpp"

#include <string_view>

namespace cleave::files {

// A camera stores pixels as its sensor lay, and says in an EXIF tag how to turn them.
class Orientation {
 public:
  explicit Orientation(std::string_view file);

  PictureShape turned(PictureShape shape) const;  // from stored to upright, or back
  Samples upright(Samples samples, PictureShape stored, std::size_t channels) const;

 private:
  bool transposed_ = false;
  bool reverses_x_ = false;  // of the stored image
  bool reverses_y_ = false;
};

}  // namespace cleave::files
