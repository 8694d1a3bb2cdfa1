#pragma once

#include <cleave/input.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cleave::files {

inline constexpr std::size_t max_pixels = 100'000'000;

struct PictureShape {
  std::size_t width = 0;
  std::size_t height = 0;
  bool deep = false;  // its samples go up to 65535, not 255

  bool operator==(const PictureShape&) const = default;
};

// Row after row, each pixel as one grey sample or as red, green and blue.
using Samples = std::vector<std::uint16_t>;

// These read PGM, PPM, PNG, JPEG and BMP, upright and opaque. The shape comes from the header alone.
PictureShape picture_shape(const Input& input);
Samples decode_picture(const Input& input, std::size_t channels);

Samples resized(const Samples& samples, PictureShape from, PictureShape to, std::size_t channels);

}  // namespace cleave::files
