#include "picture.hpp"

#include "orientation.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <functional>
#include <limits>
#include <span>

namespace cleave::files {
namespace {

[[noreturn]] void refuse_picture(const Input& input) {
  throw InputError({input.file}, "the image is damaged, cut short or not PGM, PPM, PNG, JPEG or BMP",
                   "save it again as PNG, or remove it");
}

// PGM and PPM, in which face databases come. stb_image reads neither their text forms nor their greatest
// value.
class Netpbm {
 public:
  static bool recognises(std::string_view bytes) {
    return bytes.size() > 2 && bytes[0] == 'P' &&
           std::string_view("2356").find(bytes[1]) != std::string_view::npos;
  }

  explicit Netpbm(const Input& input)
      : input_(input),
        rest_(input.bytes.substr(2)),
        binary_(input.bytes[1] >= '5'),
        channels_(input.bytes[1] == '3' || input.bytes[1] == '6' ? 3 : 1),
        width_(take_number()),
        height_(take_number()),
        white_(take_number()) {
    if (white_ == 0 || white_ > UINT16_MAX || rest_.empty() || width_ == 0 || height_ == 0)
      refuse_picture(input);
    rest_.remove_prefix(1);
    const std::size_t least_bytes = channels_ * (binary_ && shape().deep ? 2 : 1);
    if (rest_.size() / least_bytes / width_ < height_) refuse_picture(input);
  }

  PictureShape shape() const { return {width_, height_, white_ > UINT8_MAX}; }

  Samples decode(std::size_t channels) {
    Samples samples;
    samples.reserve(width_ * height_ * channels);
    for (std::size_t pixel = 0; pixel < width_ * height_; ++pixel) {
      const std::uint16_t red = take_sample();
      const std::uint16_t green = channels_ == 3 ? take_sample() : red;
      const std::uint16_t blue = channels_ == 3 ? take_sample() : red;
      if (channels == 3) {
        samples.insert(samples.end(), {red, green, blue});
      } else {
        samples.push_back(static_cast<std::uint16_t>((77 * red + 150 * green + 29 * blue) /
                                                     256));  // as stb_image weighs them
      }
    }
    return samples;
  }

 private:
  std::size_t take_number() {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
      if (!rest_.starts_with('#')) break;
      rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_of("\r\n")));
    }
    std::uint32_t number = 0;
    const auto result = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (result.ec != std::errc()) refuse_picture(input_);
    rest_.remove_prefix(static_cast<std::size_t>(result.ptr - rest_.data()));
    return number;
  }

  std::size_t take_byte() {
    const auto byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  std::uint16_t take_sample() {
    const std::size_t full = white_ > UINT8_MAX ? UINT16_MAX : UINT8_MAX;
    std::size_t sample = binary_ ? take_byte() : take_number();
    if (binary_ && full == UINT16_MAX) sample = sample << 8U | take_byte();
    if (sample > white_) refuse_picture(input_);
    return static_cast<std::uint16_t>(white_ == full ? sample : (sample * full + white_ / 2) / white_);
  }

  const Input& input_;
  std::string_view rest_;
  bool binary_;
  std::size_t channels_;
  std::size_t width_;
  std::size_t height_;
  std::size_t white_;
};

const stbi_uc* stb_bytes(const Input& input) { return reinterpret_cast<const stbi_uc*>(input.bytes.data()); }
int stb_size(const Input& input) {
  return static_cast<int>(std::min<std::size_t>(input.bytes.size(), INT_MAX));
}

bool is_jpeg(const Input& input) { return input.bytes.starts_with("\xff\xd8"); }

PictureShape stb_shape(const Input& input) {
  const bool known = input.bytes.starts_with("\x89PNG") || is_jpeg(input) || input.bytes.starts_with("BM");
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
  const bool opaque = is_jpeg(input);
  const std::size_t loaded_channels = channels + (opaque ? 0 : 1);
  int width = 0;
  int height = 0;
  int stored_channels = 0;
  Sample* const first =
      load(&callbacks, &source, &width, &height, &stored_channels, static_cast<int>(loaded_channels));
  const std::unique_ptr<void, void (*)(void*)> owner(first, stbi_image_free);
  if (first == nullptr || source.ran_out) refuse_picture(input);
  const std::span<const Sample> loaded(
      first, static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * loaded_channels);
  return opaque ? Samples(loaded.begin(), loaded.end()) : flattened(loaded, channels);
}

PictureShape stored_shape(const Input& input) {
  const PictureShape shape = Netpbm::recognises(input.bytes) ? Netpbm(input).shape() : stb_shape(input);
  if (shape.width * shape.height == 0) refuse_picture(input);
  if (shape.width * shape.height > max_pixels) {
    throw InputError(
        {input.file},
        fmt::format("{} x {} pixels are more than the limit of {}", shape.width, shape.height, max_pixels),
        "scale the image down");
  }
  return shape;
}

}  // namespace

PictureShape picture_shape(const Input& input) {
  return Orientation(input.bytes).upright(stored_shape(input));
}

Samples decode_picture(const Input& input, std::size_t channels) {
  const PictureShape shape = stored_shape(input);
  Samples samples = Netpbm::recognises(input.bytes) ? Netpbm(input).decode(channels)
                    : shape.deep                    ? stb_decode(input, channels, stbi_load_16_from_callbacks)
                                                    : stb_decode(input, channels, stbi_load_from_callbacks);
  if (samples.size() != shape.width * shape.height * channels) refuse_picture(input);
  return Orientation(input.bytes).upright(std::move(samples), shape, channels);
}

Samples resized(const Samples& samples, PictureShape from, PictureShape to, std::size_t channels) {
  Samples result(to.width * to.height * channels);
  const int done = stbir_resize_uint16_generic(
      samples.data(), static_cast<int>(from.width), static_cast<int>(from.height), 0, result.data(),
      static_cast<int>(to.width), static_cast<int>(to.height), 0, static_cast<int>(channels),
      STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR, nullptr);
  if (done == 0) throw std::bad_alloc();
  return result;
}

}  // namespace cleave::files
