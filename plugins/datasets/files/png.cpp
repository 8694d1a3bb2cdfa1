// A PNG file is a signature and then chunks: each a length, a name, data and a checksum.

#include "png.hpp"

namespace cleave::files {

std::vector<PngChunk> png_chunks(std::string_view file) {
  constexpr std::size_t signature_bytes = 8;
  constexpr std::size_t frame_bytes = 12;  // a chunk's length, name and checksum
  std::vector<PngChunk> chunks;
  for (std::size_t at = signature_bytes; at + frame_bytes <= file.size();) {
    std::size_t length = 0;
    for (const char byte : file.substr(at, 4)) length = length << 8U | static_cast<unsigned char>(byte);
    if (at + frame_bytes + length > file.size()) break;
    chunks.push_back({file.substr(at + 4, 4), file.substr(at + 8, length)});
    at += frame_bytes + length;
  }
  return chunks;
}

}  // namespace cleave::files
