#include "chunks.hpp"
#include "formats.hpp"
#include "image_list.hpp"
#include "picture.hpp"

#include <cleave/dataset.hpp>
#include <cleave/unpack.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace cleave::files {
namespace {

namespace fs = std::filesystem;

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

// Mapping a small file takes longer than decoding it, and holds up the other threads.
Input read_image_file(const fs::path& file) {
  constexpr std::uintmax_t most_copied = 1U << 16U;
  std::error_code irregular;
  const std::uintmax_t size = fs::file_size(file, irregular);
  if (irregular || size > most_copied) return read_input(file);
  const auto bytes = std::make_shared<std::string>(size, '\0');
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const bool is_read = read(descriptor, bytes->data(), size) == static_cast<ssize_t>(size);
  close(descriptor);
  return is_read ? unpacked({file, bytes, *bytes}) : read_input(file);
}

Samples read_framed(const fs::path& file, const Frame& frame, const std::string& model) {
  const Picture picture(read_image_file(file));
  const PictureShape shape = picture.shape();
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
  return picture.decode(frame.channels, frame.shape);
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
    const Samples samples = read_framed(list.files[row].path, frame, model);
    if (frame.shape.deep) {
      std::copy(samples.begin(), samples.end(), buffer.row<std::uint16_t>(row));
    } else {
      std::copy(samples.begin(), samples.end(), buffer.row<std::uint8_t>(row));
    }
  });
  RawTable table = number_table(root, buffer.matrix(list.files.size()));
  std::vector<std::string> labels;
  labels.reserve(list.files.size());
  for (const ImageFile& file : list.files) labels.push_back(file.label);
  if (std::any_of(labels.begin(), labels.end(), [](const std::string& label) { return !label.empty(); }))
    table.labels = std::make_shared<const RawTable>(text_column(root, labels));
  table.dialect = frame.saved();
  table.notes.push_back(fmt::format("{} images of {} x {} pixels, in the order of their paths",
                                    frame.channels == 3 ? "colour" : "grey", frame.shape.width,
                                    frame.shape.height));
  table.notes.insert(table.notes.end(), list.notes.begin(), list.notes.end());
  return table;
}

std::shared_ptr<const RawTable> split_of(const fs::path& root, const ImageList& list) {
  if (std::none_of(list.files.begin(), list.files.end(), [](const ImageFile& file) { return file.is_test; }))
    return nullptr;
  std::vector<std::string> folds;
  folds.reserve(list.files.size());
  for (const ImageFile& file : list.files) folds.emplace_back(file.is_test ? "test" : "train");
  return std::make_shared<const RawTable>(text_column(root, folds));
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
    const ImageList list = list_images(path);
    RawTable table = read_unframed(path, list);
    table.folds = split_of(path, list);
    if (table.folds && !test_path().empty()) {
      throw InputError({path}, "the folder has test images of its own, and `test` names others",
                       "name only its training folder under `path`, or leave out `test`");
    }
    if (!table.labels)
      throw InputError({path}, "the images are not sorted into classes",
                       "put them in a folder for each class, and name the folder that holds those");
    return table;
  }

  RawTable read_file_like(const fs::path& path, const Precedent& training) const override {
    const Value& saved = training.dialect;
    if (!saved.is_map() || saved.find("width") == nullptr) return read_unframed(path, list_images(path));
    const Frame frame{{saved.at("width").count(), saved.at("height").count(), saved.at("16_bits").flag()},
                      saved.at("resize").flag(),
                      saved.at("color").flag() ? 3U : 1U};
    check_shape({path}, 1, std::max(frame.shape.width, frame.shape.height));
    return read_images(path, list_images(path), frame, "the training images");
  }

 private:
  RawTable read_unframed(const fs::path& path, const ImageList& list) const {
    const PictureShape first = Picture(read_input(list.files.front().path)).shape();
    Frame frame = frame_;
    frame.shape = frame.resize ? PictureShape{frame.shape.width, frame.shape.height, first.deep} : first;
    return read_images(path, list, frame, list.files.front().path);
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
