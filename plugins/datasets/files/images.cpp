#include "chunks.hpp"
#include "formats.hpp"
#include "picture.hpp"

#include <cleave/dataset.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cleave::files {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> image_endings{".pgm", ".ppm", ".pnm", ".png", ".jpg", ".jpeg", ".bmp"};

struct ImageList {
  std::vector<fs::path> files;      // in the order of their paths
  std::vector<std::string> labels;  // empty for a file that is in no class's folder
  std::size_t others = 0;
};

bool is_image(const fs::path& file) {
  const std::string ending = folded(file.extension().string());
  if (std::set<std::string_view>{".gif", ".tif", ".tiff", ".webp", ".heic", ".dcm"}.contains(ending)) {
    throw InputError({file}, "images of this kind are not read",
                     "convert them to PNG, as with `mogrify -format png`, and remove the originals");
  }
  return std::count(image_endings.begin(), image_endings.end(), ending) > 0;
}

// Follows links, since class folders are often made of them, but enters no folder twice.
void collect_images(const fs::path& folder, std::set<fs::path>& entered, ImageList& list) {
  if (!entered.insert(fs::canonical(folder)).second) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || name == "__MACOSX") continue;
    if (entry.is_directory()) {
      collect_images(entry.path(), entered, list);
    } else if (is_image(entry.path())) {
      list.files.push_back(entry.path());
    } else {
      ++list.others;
    }
  }
}

ImageList list_images(const fs::path& root) {
  if (!fs::is_directory(root)) return {{root}, {""}};
  ImageList list;
  try {
    std::set<fs::path> entered;
    collect_images(root, entered, list);
  } catch (const fs::filesystem_error& error) {
    throw InputError({error.path1()}, "cannot read the folder: " + error.code().message());
  }
  if (list.files.empty()) {
    throw InputError({root}, "the folder holds no PGM, PPM, PNG, JPEG or BMP files",
                     "name a folder that has a folder of images for each class, or a data file");
  }
  std::sort(list.files.begin(), list.files.end());
  for (const fs::path& file : list.files) {
    const fs::path inner = file.lexically_relative(root);
    list.labels.push_back(inner.has_parent_path() ? inner.begin()->string() : "");
  }
  return list;
}

// The shape that every image is to have.
struct Frame {
  PictureShape shape;
  bool resize = false;
  std::size_t channels = 1;

  Value saved() const {
    return Value::Map{{"width", shape.width},
                      {"height", shape.height},
                      {"16_bits", shape.deep},
                      {"resize", resize},
                      {"color", channels == 3}};
  }
};

Samples read_framed(const fs::path& file, const Frame& frame, const std::string& model) {
  const Input input = read_input(file);
  const PictureShape shape = picture_shape(input);
  if (shape.deep != frame.shape.deep) {
    throw InputError({file},
                     fmt::format("the image has {} bits a sample, unlike {}", shape.deep ? 16 : 8, model),
                     "save all the images alike");
  }
  if (shape != frame.shape && !frame.resize) {
    throw InputError({file},
                     fmt::format("the image is {} x {}, unlike {} at {} x {}", shape.width, shape.height,
                                 model, frame.shape.width, frame.shape.height),
                     "set `width` and `height` in the config to scale all the images, or remove this one");
  }
  Samples samples = decode_picture(input, frame.channels);
  return shape == frame.shape ? samples : resized(samples, shape, frame.shape, frame.channels);
}

// `model` names where the frame came from.
RawTable read_images(const fs::path& root, const ImageList& list, const Frame& frame,
                     const std::string& model) {
  const std::size_t columns = frame.shape.width * frame.shape.height * frame.channels;
  if (columns > max_columns) {
    throw InputError(
        {root}, fmt::format("each image has {} values, past the limit of {} columns", columns, max_columns),
        "set `width` and `height` to scale them down");
  }
  const CellBuffer buffer({root}, list.files.size(), columns,
                          frame.shape.deep ? NumberType::u16 : NumberType::u8);
  for_each_chunk(list.files.size(), [&](std::size_t row) {
    const Samples samples = read_framed(list.files[row], frame, model);
    if (frame.shape.deep) {
      std::copy(samples.begin(), samples.end(), buffer.row<std::uint16_t>(row));
    } else {
      std::copy(samples.begin(), samples.end(), buffer.row<std::uint8_t>(row));
    }
  });
  RawTable table = number_table(root, buffer.matrix(list.files.size()));
  if (std::any_of(list.labels.begin(), list.labels.end(),
                  [](const std::string& label) { return !label.empty(); })) {
    table.labels = std::make_shared<const RawTable>(text_column(root, list.labels));
  }
  table.dialect = frame.saved();
  table.notes.push_back(fmt::format("{} images of {} x {} pixels, in the order of their paths",
                                    frame.channels == 3 ? "colour" : "grey", frame.shape.width,
                                    frame.shape.height));
  if (list.others > 0)
    table.notes.push_back(fmt::format("files skipped because they are not images: {}", list.others));
  return table;
}

class ImageDataset : public FileDataset {
 public:
  explicit ImageDataset(Parameters& parameters) : FileDataset(parameters, feature_rules) {
    constexpr Range side{.low = 0, .high = max_columns};
    frame_.shape.width =
        parameters.count("width", 0, side, "Scales every image to this width; 0 leaves them as they are");
    frame_.shape.height = parameters.count("height", 0, side, "Scales every image to this height");
    frame_.channels =
        parameters.flag("color", false, "Keeps red, green and blue instead of turning images grey") ? 3 : 1;
    frame_.resize = frame_.shape.width > 0;
    if (frame_.resize != (frame_.shape.height > 0))
      throw InputError("`width` and `height` go together: give both or neither");
  }

  RawTable read_file(const fs::path& path) const override {
    RawTable table = read_unframed(path);
    if (!table.labels)
      throw InputError({path}, "the images are not sorted into classes",
                       "put them in a folder for each class, and name the folder that holds those");
    return table;
  }

  RawTable read_file_like(const fs::path& path, const Precedent& training) const override {
    const Value& saved = training.dialect;
    if (!saved.is_map() || saved.find("width") == nullptr) return read_unframed(path);
    const Frame frame{{saved.at("width").count(), saved.at("height").count(), saved.at("16_bits").flag()},
                      saved.at("resize").flag(),
                      saved.at("color").flag() ? 3U : 1U};
    check_shape({path}, 1, std::max(frame.shape.width, frame.shape.height));
    return read_images(path, list_images(path), frame, "the training images");
  }

 private:
  RawTable read_unframed(const fs::path& path) const {
    const ImageList list = list_images(path);
    const PictureShape first = picture_shape(read_input(list.files.front()));
    Frame frame = frame_;
    frame.shape = frame.resize ? PictureShape{frame.shape.width, frame.shape.height, first.deep} : first;
    return read_images(path, list, frame, list.files.front());
  }

  Frame frame_;
};

}  // namespace

void add_images(Registrar& registry) {
  std::vector<std::string> endings = image_endings;
  endings.emplace_back("/");
  registry.add<ImageDataset>("images", "A folder for each class, of PGM, PNG or JPEG files",
                             {.extensions = std::move(endings)});
}

}  // namespace cleave::files
