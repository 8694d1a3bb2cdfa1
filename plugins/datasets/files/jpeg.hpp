#pragma once

#include "samples.hpp"

#include <string_view>

namespace cleave::files {

inline bool is_jpeg(std::string_view file) { return file.starts_with("\xff\xd8"); }

// As the pixels are stored, whatever an EXIF tag says.
PictureShape jpeg_shape(const Input& input);
Samples decode_jpeg(const Input& input, std::size_t channels, PictureShape scaled_to);

}  // namespace cleave::files
