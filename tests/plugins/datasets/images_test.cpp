#include "reading.hpp"

#include <cleave/random.hpp>

#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include <cmath>
#include <cstdint>

namespace cleave::testing {
namespace {

using namespace std::string_literals;
using Pixels = std::vector<std::uint8_t>;

void append_bytes(void* file, void* bytes, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
}

std::string png(int width, int channels, const Pixels& pixels) {
  std::string file;
  stbi_write_png_to_func(append_bytes, &file, width, static_cast<int>(pixels.size()) / width / channels,
                         channels, pixels.data(), 0);
  return file;
}

// Waves of colour, with some noise.
Pixels scenery(int width, int height) {
  Random random(1);
  Pixels pixels;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (const double turn : {0.0, 1.0, 2.0}) {
        pixels.push_back(static_cast<std::uint8_t>(
            110 + 100 * std::sin(x / 31.0 + turn) * std::cos(y / 23.0) + 30 * random.uniform()));
      }
    }
  }
  return pixels;
}

// As stb decodes and scales it.
Pixels stb_pixels(const std::string& file, int channels, int width, int height) {
  int stored_width = 0;
  int stored_height = 0;
  stbi_uc* const stored =
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()),
                            &stored_width, &stored_height, nullptr, channels);
  Pixels pixels(static_cast<std::size_t>(width) * height * channels);
  stbir_resize_uint8_generic(stored, stored_width, stored_height, 0, pixels.data(), width, height, 0,
                             channels, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_TRIANGLE,
                             STBIR_COLORSPACE_LINEAR, nullptr);
  stbi_image_free(stored);
  return pixels;
}

// Big-endian TIFF data with the one tag.
std::string exif(int orientation) {
  return "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0"s + static_cast<char>(orientation) + std::string(6, 0);
}

Texts folds_of(const Table& table) {
  Texts folds;
  for (const std::uint32_t code : table.folds.codes) folds.push_back(table.folds.levels[code]);
  return folds;
}

struct Pictures : Reading {
  // The image's features, from a folder that holds it in two classes.
  Numbers pixels_of(const std::string& name, const std::string& file, const Texts& settings = {}) const {
    std::filesystem::remove_all(*this / "p");
    write("p/a/" + name, file);
    write("p/b/" + name, file);
    Numbers cells = cells_of(load_table(*open("p", settings)));
    cells.resize(cells.size() / 2);
    return cells;
  }

  void draw(const std::string& folder, int grey) const {
    write(folder + "/1.pgm", "P2 1 1 255 " + std::to_string(grey) + "\n");
  }
};

}  // namespace

TEST_CASE_METHOD(Reading, "Images take their class from their folder") {
  const std::string red_and_white = png(2, 3, {255, 0, 0, 255, 255, 255});
  write("faces/README", "text");
  write("faces/ann/1.pgm", "P5\n# remark\n2 1\n255\n\x0a\x20");
  write("faces/ann/.hidden.pgm", "junk");
  write("faces/bob/more/1.PGM", "P2 2 1 15 0 15\n");
  write("faces/bob/2.png", red_and_white);
  const Table table = load_table(*open("faces"));
  CHECK(cells_of(table) == Numbers{10, 32, 76, 255, 0, 255});
  CHECK(labels_of(table) == Texts{"ann", "bob", "bob"});

  const Table colour = load_table(*open("faces", {"color=true"}));
  CHECK(cells_of(load_like(colour, "new.png", red_and_white)) == Numbers{255, 0, 0, 255, 255, 255});

  write("faces/bob/z.pgm", "P2 4 2 255 9 9 9 9 9 9 9 9\n");
  CHECK_THROWS_WITH(load_table(*open("faces")), Contains("z.pgm") && Contains("4 x 2"));
  CHECK(cells_of(load_table(*open("faces", {"width=2", "height=1"}))).back() == 9);
  write("faces/bob/z.pgm", "P5 60000 60000 255 ..");
  CHECK_THROWS_WITH(load_table(*open("faces")), Contains("z.pgm") && Contains("cut short"));
}

TEST_CASE_METHOD(Pictures, "A transparent ground is white, unless the drawing is") {
  CHECK(pixels_of("1.png", png(3, 4, {0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 51})) == Numbers{0, 255, 204});
  CHECK(pixels_of("1.png", png(2, 2, {255, 255, 255, 0})) == Numbers{255, 0});
  CHECK(pixels_of("1.png", png(2, 2, {7, 0, 9, 0})) == Numbers{255, 255});
}

TEST_CASE_METHOD(Pictures, "An image is turned as its EXIF tag says") {
  const auto [tag, upright] = GENERATE(table<int, Numbers>({{1, {1, 2, 3, 4, 5, 6}},
                                                            {2, {3, 2, 1, 6, 5, 4}},
                                                            {3, {6, 5, 4, 3, 2, 1}},
                                                            {4, {4, 5, 6, 1, 2, 3}},
                                                            {5, {1, 4, 2, 5, 3, 6}},
                                                            {6, {4, 1, 5, 2, 6, 3}},
                                                            {7, {6, 3, 5, 2, 4, 1}},
                                                            {8, {3, 6, 2, 5, 1, 4}}}));
  constexpr std::size_t after_header = 33;
  CHECK(pixels_of("1.png", png(3, 1, {1, 2, 3, 4, 5, 6})
                               .insert(after_header, "\0\0\0\x1a"s + "eXIf" + exif(tag) + "crc.")) ==
        upright);

  const Pixels pixels{40, 80, 120, 160, 200, 240};
  std::string jpeg;
  stbi_write_jpg_to_func(append_bytes, &jpeg, 3, 2, 1, pixels.data(), 100);
  Numbers steps = pixels_of("1.jpg", jpeg.insert(2, "\xff\xe1\0\x22"s + "Exif\0\0"s + exif(tag)));
  for (double& step : steps) step = std::round(step / 40);
  CHECK(steps == upright);
}

TEST_CASE_METHOD(Pictures, "Images are decoded and scaled as by another library") {
  constexpr int width = 203;
  constexpr int height = 170;
  const Pixels pixels = scenery(width, height);
  std::string jpeg;
  stbi_write_jpg_to_func(append_bytes, &jpeg, width, height, 3, pixels.data(), 95);
  const auto [to_width, to_height] =
      GENERATE(table<int, int>({{203, 170}, {210, 100}, {50, 41}, {20, 20}, {12, 9}, {6, 5}, {1, 1}}));
  const int channels = GENERATE(1, 3);
  for (const std::string& file : {png(width, 3, pixels), jpeg}) {
    CAPTURE(to_width, channels, file == jpeg);
    const Numbers found =
        pixels_of("1.png", file,
                  {"width=" + std::to_string(to_width), "height=" + std::to_string(to_height),
                   channels == 3 ? "color=true" : "color=false"});
    const Pixels expected = stb_pixels(file, channels, to_width, to_height);
    REQUIRE(found.size() == expected.size());
    double greatest_gap = 0;
    for (std::size_t i = 0; i < found.size(); ++i)
      greatest_gap = std::max(greatest_gap, std::abs(found[i] - expected[i]));
    CHECK(greatest_gap <= (file == jpeg ? 3 : 1));
  }
}

TEST_CASE_METHOD(Pictures, "An image that is cut short is refused") {
  constexpr int side = 16;
  Pixels pixels(std::size_t{side} * side * 3);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<std::uint8_t>(i * i);
  std::string bmp;
  std::string jpeg;
  stbi_write_bmp_to_func(append_bytes, &bmp, side, side, 3, pixels.data());
  stbi_write_jpg_to_func(append_bytes, &jpeg, side, side, 3, pixels.data(), 90);
  for (const std::string& file : {bmp, jpeg, png(side, 3, pixels)}) {
    CHECK(pixels_of("1.bmp", file).size() == pixels.size() / 3);
    CHECK_THROWS_WITH(pixels_of("1.bmp", file.substr(0, file.size() - 20)), Contains("cut short"));
  }
  const std::string end_mark = "\xff\xd9";
  CHECK_THROWS_WITH(pixels_of("1.jpg", jpeg.substr(0, jpeg.size() - 60) + end_mark), Contains("cut short"));
  CHECK(pixels_of("1.jpg", jpeg.substr(0, jpeg.size() - 2) + "stray bytes" + end_mark) ==
        pixels_of("1.jpg", jpeg));
}

TEST_CASE_METHOD(Pictures, "Folders called train and test are the split") {
  draw("p/Train/cat", 1);
  draw("p/Train/dog", 2);
  draw("p/val/cat", 3);
  draw("p/test_set", 9);
  CHECK(folds_of(load_table(*open("p"))) == Texts{"train", "train", "test"});
  draw("p/test_set/dog", 4);
  const Table table = load_table(*open("p"));
  CHECK(cells_of(table) == Numbers{1, 2, 4, 3});
  CHECK(labels_of(table) == Texts{"cat", "dog", "dog", "cat"});
  CHECK(folds_of(table) == Texts{"train", "train", "test", "train"});
  CHECK_THROWS_WITH(load_table(*open("p", {"test=@p/val"})), Contains("of its own"));
  draw("p/extra/cat", 5);
  CHECK_THROWS_WITH(load_table(*open("p")), Contains("'extra'"));

  draw("flat/train", 1);
  draw("flat/test", 2);
  CHECK_THROWS_WITH(load_table(*open("flat")), Contains("no folders of classes"));
  draw("vehicles/train", 1);
  draw("vehicles/plane", 2);
  CHECK(load_table(*open("vehicles")).classes == Texts{"plane", "train"});
}

}  // namespace cleave::testing
