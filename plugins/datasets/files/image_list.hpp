#pragma once

// Which images a folder holds, and their classes.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace cleave::files {

inline const std::vector<std::string> image_endings{".pgm", ".ppm", ".pnm", ".png", ".jpg", ".jpeg", ".bmp"};

struct ImageFile {
  std::filesystem::path path;
  std::string label{};      // empty if it is in no class's folder
  std::string subfolder{};  // of the top folder that holds it, if any
  bool is_test = false;     // by a folder such as `test` beside `train`
};

struct ImageList {
  std::vector<ImageFile> files;  // in the order of their paths
  std::vector<std::string> notes{};
};

// `root` is a folder of class folders, a folder that is split into `train` and `test`, or one image.
ImageList list_images(const std::filesystem::path& root);

}  // namespace cleave::files
