#include "picture.hpp"

#include "jpeg.hpp"
#include "netpbm.hpp"
#include "png.hpp"
#include "scaling.hpp"

#include <fmt/core.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <climits>
#include <functional>
#include <limits>
#include <span>

namespace cleave::files {
namespace {

const stbi_uc* stb_bytes(const Input& input) { return reinterpret_cast<const stbi_uc*>(input.bytes.data()); }
int stb_size(const Input& input) {
  return static_cast<int>(std::min<std::size_t>(input.bytes.size(), INT_MAX));
}

PictureShape stb_shape(const Input& input) {
  const bool known = is_png(input.bytes) || input.bytes.starts_with("BM");
  int width = 0;
  int height = 0;
  if (!known || stbi_info_from_memory(stb_bytes(input), stb_size(input), &width, &height, nullptr) == 0)
    refuse_picture(input);
  // A BMP file that is stored top down has a negative height.
  return {static_cast<std::size_t>(std::abs(long{width})), static_cast<std::size_t>(std::abs(long{height})),
          stbi_is_16_bit_from_memory(stb_bytes(input), stb_size(input)) != 0};
}

// Past the end of a buffer stb_image reads zeros without a word. Through callbacks its asking shows.
struct StbSource {
  std::string_view rest;
  bool ran_out = false;

  static int read(void* self, char* out, int size) {
    auto& source = *static_cast<StbSource*>(self);
    const std::size_t count = source.rest.copy(out, static_cast<std::size_t>(size));
    source.rest.remove_prefix(count);
    source.ran_out = source.ran_out || count == 0;
    return static_cast<int>(count);
  }
  static void skip(void* self, int size) {
    std::string_view& rest = static_cast<StbSource*>(self)->rest;
    rest.remove_prefix(std::min(rest.size(), static_cast<std::size_t>(size)));
  }
  static int at_end(void* self) { return static_cast<StbSource*>(self)->rest.empty() ? 1 : 0; }
};

// Lays pixels that end in their opacity on white, or on black if nothing would show on white.
template <class Sample>
Samples flattened(std::span<const Sample> layered, std::size_t channels) {
  constexpr std::uint32_t full = std::numeric_limits<Sample>::max();
  const auto lay_on = [&](std::uint32_t ground) {
    Samples samples(layered.size() / (channels + 1) * channels);
    auto out = samples.begin();
    for (std::size_t pixel = 0; pixel < layered.size(); pixel += channels + 1) {
      const std::uint32_t opacity = layered[pixel + channels];
      for (const Sample sample : layered.subspan(pixel, channels))
        *out++ = static_cast<std::uint16_t>((sample * opacity + ground * (full - opacity) + full / 2) / full);
    }
    return samples;
  };
  Samples samples = lay_on(full);
  const auto is_white = [](std::uint16_t sample) { return sample == full; };
  if (!std::all_of(samples.begin(), samples.end(), is_white)) return samples;
  Samples on_black = lay_on(0);
  const bool is_empty = std::all_of(on_black.begin(), on_black.end(), std::logical_not());
  return is_empty ? std::move(samples) : std::move(on_black);
}

template <class Sample>
Samples stb_decode(const Input& input, std::size_t channels,
                   Sample* (*load)(const stbi_io_callbacks*, void*, int*, int*, int*, int)) {
  const stbi_io_callbacks callbacks{StbSource::read, StbSource::skip, StbSource::at_end};
  StbSource source{input.bytes};
  const std::size_t loaded_channels = channels + 1;
  int width = 0;
  int height = 0;
  int stored_channels = 0;
  Sample* const first =
      load(&callbacks, &source, &width, &height, &stored_channels, static_cast<int>(loaded_channels));
  const std::unique_ptr<void, void (*)(void*)> owner(first, stbi_image_free);
  if (first == nullptr || source.ran_out) refuse_picture(input);
  const std::span<const Sample> loaded(
      first, static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * loaded_channels);
  return flattened(loaded, channels);
}

PictureShape stored_shape(const Input& input) {
  const PictureShape shape = Netpbm::recognises(input.bytes) ? Netpbm(input).shape()
                             : is_jpeg(input.bytes)          ? jpeg_shape(input)
                                                             : stb_shape(input);
  if (shape.width * shape.height == 0) refuse_picture(input);
  if (shape.width * shape.height > max_pixels) {
    throw InputError(
        {input.file},
        fmt::format("{} x {} pixels are more than the limit of {}", shape.width, shape.height, max_pixels),
        "scale the image down");
  }
  return shape;
}

Samples decode_in_full(const Input& input, PictureShape shape, std::size_t channels) {
  if (Netpbm::recognises(input.bytes)) return Netpbm(input).decode(channels);
  Samples samples = shape.deep ? stb_decode(input, channels, stbi_load_16_from_callbacks)
                               : stb_decode(input, channels, stbi_load_from_callbacks);
  if (samples.size() != shape.width * shape.height * channels) refuse_picture(input);
  return samples;
}

}  // namespace

Picture::Picture(Input input)
    : input_(std::move(input)), stored_(stored_shape(input_)), orientation_(input_.bytes) {}

Samples Picture::decode(std::size_t channels, PictureShape scaled_to) const {
  const PictureShape to = orientation_.turned(scaled_to);
  Samples samples = is_jpeg(input_.bytes) ? decode_jpeg(input_, channels, to)
                                          : scaled(decode_in_full(input_, stored_, channels), channels,
                                                   {stored_.width}, {stored_.height}, to);
  return orientation_.upright(std::move(samples), to, channels);
}

}  // namespace cleave::files
