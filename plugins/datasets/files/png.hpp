#pragma once

#include "samples.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace cleave::files {

inline bool is_png(std::string_view file) { return file.starts_with("\x89PNG"); }

struct PngChunk {
  std::string_view name;
  std::string_view data;
};

// As many as are whole.
std::vector<PngChunk> png_chunks(std::string_view file);

struct PlainPng {
  Samples samples;
  bool has_opacity = false;  // as a further sample after each pixel's others
};

// The usual kind of file, in a third of stb_image's time: 8 bits a sample, with no palette, interlacing or
// transparent colour. Nothing for any other, or for a damaged one.
std::optional<PlainPng> decode_plain_png(std::string_view file, PictureShape shape, std::size_t channels);

}  // namespace cleave::files
