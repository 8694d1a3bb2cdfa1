#include "orientation.hpp"

#include "jpeg.hpp"
#include "png.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

namespace cleave::files {
namespace {

// The EXIF data among a PNG file's chunks, under the heading that it has in a JPEG file.
std::string png_exif(std::string_view file) {
  for (const PngChunk& chunk : png_chunks(file)) {
    if (chunk.name == "eXIf") return std::string("Exif\0\0", 6).append(chunk.data);
  }
  return {};
}

// From 1, which is upright, to 8.
int orientation_tag(std::string_view bytes) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(exif_data_new(), exif_data_unref);
  if (!data) throw std::bad_alloc();
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), reinterpret_cast<const unsigned char*>(bytes.data()),
                      static_cast<unsigned>(bytes.size()));
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

Orientation::Orientation(std::string_view file) {
  const std::string chunk = is_png(file) ? png_exif(file) : "";
  const std::string_view holder = is_jpeg(file) ? file : chunk;
  const int tag = holder.empty() ? 1 : orientation_tag(holder);
  transposed_ = tag >= 5 && tag <= 8;
  reverses_x_ = tag == 2 || tag == 3 || tag == 7 || tag == 8;
  reverses_y_ = tag == 3 || tag == 4 || tag == 6 || tag == 7;
}

PictureShape Orientation::turned(PictureShape shape) const {
  if (transposed_) std::swap(shape.width, shape.height);
  return shape;
}

Samples Orientation::upright(Samples samples, PictureShape stored, std::size_t channels) const {
  if (!transposed_ && !reverses_x_ && !reverses_y_) return samples;
  Samples result(samples.size());
  for (std::size_t y = 0; y < stored.height; ++y) {
    for (std::size_t x = 0; x < stored.width; ++x) {
      const std::size_t across = reverses_x_ ? stored.width - 1 - x : x;
      const std::size_t down = reverses_y_ ? stored.height - 1 - y : y;
      const std::size_t pixel = transposed_ ? across * stored.height + down : down * stored.width + across;
      std::copy_n(&samples[(y * stored.width + x) * channels], channels, &result[pixel * channels]);
    }
  }
  return result;
}

}  // namespace cleave::files
