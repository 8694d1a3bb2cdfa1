#include "jpeg.hpp"

#include "scaling.hpp"

#include <cstdio>
// It needs FILE.
#include <jpeglib.h>
// It needs jpeglib.h.
#include <jerror.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace cleave::files {
namespace {

// libjpeg's state for one file, with its header read. Its complaints are thrown.
class JpegDecoder {
 public:
  explicit JpegDecoder(const Input& input) : input_(input) {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = refuse;
    errors_.emit_message = refuse_lost_pixels;
    jpeg_create_decompress(&state_);
    progress_.progress_monitor = refuse_endless_scans;
    state_.progress = &progress_;
    jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(input.bytes.data()), input.bytes.size());
    jpeg_read_header(&state_, TRUE);
  }

  PictureShape shape() const { return {state_.image_width, state_.image_height}; }

  Samples decode(std::size_t channels, PictureShape to) {
    const bool has_inks = state_.num_components == inks;
    state_.out_color_space = has_inks ? JCS_CMYK : channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    const unsigned shrinking = state_.scale_denom = shrinking_for(to);
    jpeg_start_decompress(&state_);
    std::vector<JSAMPLE> line(std::size_t{state_.output_width} *
                              static_cast<std::size_t>(state_.output_components));
    Samples samples;
    samples.reserve(std::size_t{state_.output_width} * state_.output_height * channels);
    for (JSAMPLE* start = line.data(); state_.output_scanline < state_.output_height;) {
      jpeg_read_scanlines(&state_, &start, 1);
      if (has_inks) {
        append_inks(line, channels, samples);
      } else {
        samples.insert(samples.end(), line.begin(), line.end());
      }
    }
    return scaled(std::move(samples), channels,
                  {state_.output_width, static_cast<double>(state_.image_width) / shrinking},
                  {state_.output_height, static_cast<double>(state_.image_height) / shrinking}, to);
  }

 private:
  static constexpr int inks = 4;

  // libjpeg can give the means of 2, 4 or 8 pixels square, for much less work. Four of them each way stay
  // for each pixel that is wanted, or sharp edges would differ from those of the whole picture scaled.
  unsigned shrinking_for(PictureShape to) const {
    const std::size_t most = std::min(state_.image_width / to.width, state_.image_height / to.height) / 4;
    return static_cast<unsigned>(std::bit_floor(std::clamp<std::size_t>(most, 1, DCTSIZE)));
  }

  // Cyan, magenta, yellow and black are each stored as the light that they leave.
  static void append_inks(const std::vector<JSAMPLE>& line, std::size_t channels, Samples& samples) {
    for (std::size_t at = 0; at < line.size(); at += inks) {
      const auto light = [&](std::size_t ink) {
        return static_cast<std::uint16_t>((line[at + ink] * line[at + 3] + MAXJSAMPLE / 2) / MAXJSAMPLE);
      };
      if (channels == 1) {
        samples.push_back(grey_of(light(0), light(1), light(2)));
      } else {
        samples.insert(samples.end(), {light(0), light(1), light(2)});
      }
    }
  }

  static JpegDecoder& owner(j_common_ptr state) { return *static_cast<JpegDecoder*>(state->client_data); }
  [[noreturn]] static void refuse(j_common_ptr state) { refuse_picture(owner(state).input_); }

  // libjpeg would fill them with grey. Its other warnings, as of stray bytes, are common and harmless.
  static void refuse_lost_pixels(j_common_ptr state, int /*level*/) {
    for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
      if (state->err->msg_code == code) refuse(state);
    }
  }

  // Each takes a pass over all the pixels, but only a few bytes. Real files have about ten.
  static void refuse_endless_scans(j_common_ptr state) {
    constexpr int most_scans = 500;
    if (owner(state).state_.input_scan_number > most_scans) refuse(state);
  }

  const Input& input_;
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  jpeg_decompress_struct state_{};
  std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> closer_{&state_,
                                                                              jpeg_destroy_decompress};
};

}  // namespace

PictureShape jpeg_shape(const Input& input) { return JpegDecoder(input).shape(); }

Samples decode_jpeg(const Input& input, std::size_t channels, PictureShape scaled_to) {
  return JpegDecoder(input).decode(channels, scaled_to);
}

}  // namespace cleave::files
