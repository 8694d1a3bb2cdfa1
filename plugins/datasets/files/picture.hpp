#pragma once

#include "orientation.hpp"
#include "samples.hpp"

namespace cleave::files {

inline constexpr std::size_t max_pixels = 100'000'000;

// A PGM, PPM, PNG, JPEG or BMP file, seen upright and opaque.
class Picture {
 public:
  // Reads only the header.
  explicit Picture(Input input);

  PictureShape shape() const { return orientation_.turned(stored_); }
  Samples decode(std::size_t channels, PictureShape scaled_to) const;

 private:
  Input input_;
  PictureShape stored_;
  Orientation orientation_;
};

}  // namespace cleave::files
