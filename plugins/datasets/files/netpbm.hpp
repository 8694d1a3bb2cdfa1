#pragma once

#include "samples.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>

namespace cleave::files {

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
        samples.push_back(grey_of(red, green, blue));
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

}  // namespace cleave::files
