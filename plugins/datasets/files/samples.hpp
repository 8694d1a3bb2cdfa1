#pragma once

// What the decoders of pictures share.

#include <cleave/errors.hpp>
#include <cleave/input.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cleave::files {

struct PictureShape {
  std::size_t width = 0;
  std::size_t height = 0;
  bool deep = false;  // its samples go up to 65535, not 255

  bool operator==(const PictureShape&) const = default;
};

// Row after row, each pixel as one grey sample or as red, green and blue.
using Samples = std::vector<std::uint16_t>;

// With the weights of stb_image.
inline std::uint16_t grey_of(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
  return static_cast<std::uint16_t>((77 * red + 150 * green + 29 * blue) / 256);
}

[[noreturn]] inline void refuse_picture(const Input& input) {
  throw InputError({input.file}, "the image is damaged, cut short or not PGM, PPM, PNG, JPEG or BMP",
                   "save it again as PNG, or remove it");
}

}  // namespace cleave::files
