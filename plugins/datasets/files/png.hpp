#pragma once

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

}  // namespace cleave::files
