// A PNG file is a signature and then chunks: each a length, a name, data and a checksum. The IDAT chunks
// together hold a zlib stream of lines. A line is a filter's number, and then each sample less what that
// filter predicts from the samples to its left, above it and above its left.

#include "png.hpp"

#include <cleave/parallel.hpp>

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>

namespace cleave::files {
namespace {

// One pixel's samples, and then lanes that do not count. A line has room for those after its end.
using PixelLanes = std::int16_t __attribute__((vector_size(16)));
using PixelBytes = std::uint8_t __attribute__((vector_size(8)));

enum class LineFilter : std::uint8_t { none, left, above, mean, paeth };

[[gnu::always_inline]] inline PixelLanes pixel_at(const std::uint8_t* samples) {
  PixelBytes bytes;
  std::memcpy(&bytes, samples, sizeof bytes);
  return __builtin_convertvector(bytes, PixelLanes);
}

// Whichever of the three is nearest to left + above - corner.
[[gnu::always_inline]] inline PixelLanes paeth(PixelLanes left, PixelLanes above, PixelLanes corner) {
  const auto size = [](PixelLanes lanes) { return lanes > -lanes ? lanes : -lanes; };
  const PixelLanes to_left = size(above - corner);
  const PixelLanes to_above = size(left - corner);
  const PixelLanes to_corner = size(left + (above - corner - corner));
  const PixelLanes to_other = to_above < to_corner ? to_above : to_corner;
  return to_left > to_other ? (to_above > to_corner ? corner : above) : left;
}

CLEAVE_VECTORIZED void unfilter(LineFilter filter, const std::uint8_t* stored, const std::uint8_t* last_line,
                                std::size_t count, std::size_t step, std::uint8_t* line) {
  PixelLanes left{};
  PixelLanes corner{};
  for (std::size_t at = 0; at < count; at += step) {
    const PixelLanes above = pixel_at(last_line + at);
    const PixelLanes predicted = filter == LineFilter::paeth   ? paeth(left, above, corner)
                                 : filter == LineFilter::mean  ? (left + above) >> 1
                                 : filter == LineFilter::above ? above
                                 : filter == LineFilter::left  ? left
                                                               : PixelLanes{};
    left = (pixel_at(stored + at) + predicted) & 0xff;
    corner = above;
    const PixelBytes bytes = __builtin_convertvector(left, PixelBytes);
    std::memcpy(line + at, &bytes, sizeof bytes);
  }
}

// Each pixel has `step` samples: grey or three colours, and then its opacity if they are even in number.
CLEAVE_VECTORIZED void convert_line(const std::uint8_t* __restrict line, std::size_t width, std::size_t step,
                                    std::size_t channels, std::uint16_t* __restrict out) {
  const bool is_grey = step < 3;
  if (is_grey == (channels == 1)) {
    for (std::size_t i = 0; i < width * step; ++i) out[i] = line[i];
    return;
  }
  if (step == 3) {
    for (std::size_t i = 0; i < width; ++i) out[i] = grey_of(line[3 * i], line[3 * i + 1], line[3 * i + 2]);
    return;
  }
  for (const std::uint8_t* pixel = line; pixel < line + width * step; pixel += step) {
    out = std::fill_n(out, channels, is_grey ? pixel[0] : grey_of(pixel[0], pixel[1], pixel[2]));
    if (step % 2 == 0) *out++ = pixel[step - 1];
  }
}

// Or 0 if the file is not plain.
std::size_t samples_in_pixel(const std::vector<PngChunk>& chunks) {
  using namespace std::string_view_literals;
  constexpr std::size_t header_bytes = 13;
  const auto has = [&](std::string_view name) {
    return std::ranges::count(chunks, name, &PngChunk::name) > 0;
  };
  if (!has("IEND") || has("tRNS") || chunks.front().name != "IHDR" ||
      chunks.front().data.size() != header_bytes)
    return 0;
  // After the width and height: bits, the kind of colour, and methods of compression, filter and interlacing.
  const std::string_view form = chunks.front().data.substr(8);
  if (form[0] != 8 || form.substr(2) != "\0\0\0"sv) return 0;
  const std::size_t kind = "\0\4\2\6"sv.find(form[1]);
  return kind == std::string_view::npos ? 0 : kind + 1;
}

// Null unless there are exactly `size` bytes.
std::unique_ptr<std::uint8_t[]> stored_lines(const std::vector<PngChunk>& chunks, std::size_t size) {
  std::string packed;
  for (const PngChunk& chunk : chunks) packed += chunk.name == "IDAT" ? chunk.data : "";
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  auto lines = std::make_unique_for_overwrite<std::uint8_t[]>(size + sizeof(PixelBytes));
  std::fill_n(&lines[size], sizeof(PixelBytes), 0);
  const libdeflate_result result =
      libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), lines.get(), size, nullptr);
  return result == LIBDEFLATE_SUCCESS ? std::move(lines) : nullptr;
}

}  // namespace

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

std::optional<PlainPng> decode_plain_png(std::string_view file, PictureShape shape, std::size_t channels) {
  const std::vector<PngChunk> chunks = png_chunks(file);
  const std::size_t step = samples_in_pixel(chunks);
  if (step == 0) return std::nullopt;
  const std::size_t count = shape.width * step;
  const std::unique_ptr<std::uint8_t[]> lines = stored_lines(chunks, shape.height * (count + 1));
  if (!lines) return std::nullopt;
  const bool has_opacity = step % 2 == 0;
  const std::size_t out_count = shape.width * (channels + (has_opacity ? 1 : 0));
  Samples samples(shape.height * out_count);
  std::vector<std::uint8_t> line(count + sizeof(PixelBytes));
  std::vector<std::uint8_t> last_line = line;
  for (std::size_t y = 0; y < shape.height; ++y, line.swap(last_line)) {
    const std::uint8_t* const stored = &lines[y * (count + 1)];
    const LineFilter filter{stored[0]};
    if (filter > LineFilter::paeth) return std::nullopt;
    unfilter(filter, stored + 1, last_line.data(), count, step, line.data());
    convert_line(line.data(), shape.width, step, channels, &samples[y * out_count]);
  }
  return PlainPng{std::move(samples), has_opacity};
}

}  // namespace cleave::files
